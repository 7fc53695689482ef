package io.bloomery.error;

/**
 * The store is already open for writing, or is being repaired, in this process or another. The lock
 * ends when its owner closes the store or dies, so there is never a stale lock to clean up.
 */
public final class StoreLockedException extends StoreException {
  private static final long serialVersionUID = 1;

  /** Creates an exception whose message names the store and its owner. */
  public StoreLockedException(String message) {
    super(message);
  }
}
