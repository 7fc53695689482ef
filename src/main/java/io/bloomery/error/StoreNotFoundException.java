package io.bloomery.error;

/**
 * There is no store in the folder, and the call was not allowed to create one. The folder is
 * missing, is empty, or holds something else. Nothing was changed.
 */
public final class StoreNotFoundException extends StoreException {
  private static final long serialVersionUID = 1;

  /** Creates an exception whose message names the folder, and says what is there instead. */
  public StoreNotFoundException(String message) {
    super(message);
  }
}
