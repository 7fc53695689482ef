package io.bloomery.error;

/**
 * A file was written by a later release, in a format that this one does not read. It is not
 * damaged, and nothing was changed: open it with that release or a later one.
 */
public final class NewerFormatException extends StoreException {
  private static final long serialVersionUID = 1;

  /** Creates an exception whose message names the file and both versions. */
  public NewerFormatException(String message) {
    super(message);
  }
}
