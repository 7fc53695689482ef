package io.bloomery.internal.version;

import io.bloomery.error.StoreException;
import io.bloomery.error.WritesRefusedException;
import io.bloomery.internal.disk.FolderLostException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Whether the store still takes calls. After a failure of the log or the manifest nobody knows what
 * is on the disk, so all later writes are refused with that first cause. Any other failure has lost
 * nothing, and refuses writes only for as long as it keeps them from going on. Reads go on until
 * the close.
 */
public final class Health {
  private final Path folder;
  private final boolean readOnly;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private volatile boolean closed;

  /** Why the last write was refused, if its cause may pass and has not yet. */
  private volatile @Nullable Throwable refusal;

  /** Told apart from other exceptions, because work that a close cuts short has not failed. */
  private static final class ClosedException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    ClosedException(Path folder) {
      super("the store in " + folder + " is closed");
    }
  }

  public Health(Path folder, boolean readOnly) {
    this.folder = folder;
    this.readOnly = readOnly;
  }

  public void checkOpen() {
    if (closed) {
      throw closed();
    }
  }

  public IllegalStateException closed() {
    return new ClosedException(folder);
  }

  public void checkWritable() {
    checkOpen();
    if (readOnly) {
      throw new IllegalStateException("the store in " + folder + " was opened read-only");
    }
    checkNotFailed();
  }

  public void checkNotFailed() {
    Throwable cause = failure.get();
    if (cause != null) {
      throw new WritesRefusedException(
          "the store refuses writes until it is reopened, after this failure: " + reason(cause),
          cause,
          true);
    }
  }

  /**
   * Returns the exception for a write that cannot go on now, unless the store is closed or has
   * failed.
   */
  public WritesRefusedException refuse(Throwable cause) {
    failIfFinal(cause);
    checkWritable();
    refusal = cause;
    return new WritesRefusedException(
        "the store refuses writes for now: " + reason(cause), cause, false);
  }

  public void clearRefusal() {
    if (refusal != null) { // Every write calls this, and reading is cheaper than writing.
      refusal = null;
    }
  }

  public Optional<Throwable> writeFailure() {
    Throwable cause = failure.get();
    return Optional.ofNullable(cause != null ? cause : refusal);
  }

  private static Object reason(Throwable cause) {
    return cause instanceof StoreException ? String.valueOf(cause.getMessage()) : cause;
  }

  public boolean isOpen() {
    return !closed;
  }

  public boolean isWritable() {
    return !closed && !readOnly && !hasFailed();
  }

  public boolean hasFailed() {
    return failure.get() != null;
  }

  /** Runs work that changes the log or the manifest. If it throws, the store has failed. */
  public void failIfThrows(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      fail(e);
      throw e;
    }
  }

  public void fail(Throwable cause) {
    if (!(cause instanceof ClosedException)) {
      failure.compareAndSet(null, cause);
    }
  }

  /**
   * Hears of a failure that has lost nothing. Only the loss of the folder is final all the same.
   */
  public void failIfFinal(Throwable cause) {
    if (cause instanceof FolderLostException) {
      fail(cause);
    }
  }

  public void close() {
    closed = true;
  }
}
