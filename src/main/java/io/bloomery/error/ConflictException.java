package io.bloomery.error;

/**
 * A transaction was not committed, because something that it had read has changed. None of its
 * writes was made, and the store is well. Run it again from the start, as {@code Store.transact}
 * does.
 */
public final class ConflictException extends StoreException {
  private static final long serialVersionUID = 1;

  /** Creates an exception whose message says what kind of change there was. */
  public ConflictException(String message) {
    super(message);
  }
}
