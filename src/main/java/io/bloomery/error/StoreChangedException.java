package io.bloomery.error;

/**
 * A reader beside a writer has lost its hold on a file that the writer has since deleted. Nothing
 * is damaged, and no wrong answer was given. Open the store again.
 */
public final class StoreChangedException extends StoreException {
  private static final long serialVersionUID = 1;

  /** Creates an exception whose message names the file, with the failure to read it. */
  public StoreChangedException(String message, Throwable cause) {
    super(message, cause);
  }
}
