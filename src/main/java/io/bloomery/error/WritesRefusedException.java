package io.bloomery.error;

/**
 * The store did not begin a write, so none of it will ever be there. Reads go on. {@link #getCause}
 * is the reason.
 */
public final class WritesRefusedException extends StoreException {
  private static final long serialVersionUID = 1;

  private final boolean needsReopen;

  /** Creates an exception for a refusal that lasts until a reopen, or until its cause is gone. */
  public WritesRefusedException(String message, Throwable cause, boolean needsReopen) {
    super(message, cause);
    this.needsReopen = needsReopen;
  }

  /**
   * Returns true if every write is refused until the store is reopened, because its log or manifest
   * is in doubt. Otherwise a later write succeeds once the cause is gone, as when a full disk has
   * room again.
   */
  public boolean needsReopen() {
    return needsReopen;
  }
}
