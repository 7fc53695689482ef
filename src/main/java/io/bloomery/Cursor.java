package io.bloomery;

import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.read.Scan;
import java.lang.ref.Reference;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the keys of a range, as they were when the scan began.
 *
 * <pre>{@code
 * try (Cursor cursor = store.scan(KeyRange.prefix(prefix))) {
 *   while (cursor.next()) {
 *     use(cursor.key(), cursor.value());
 *   }
 * }
 * }</pre>
 *
 * <p>For one thread at a time. It holds one block of each sorted run, however long the range is,
 * and keeps the files that it may need on disk until it is closed. Returned arrays belong to the
 * caller. Every method but {@link #close} throws {@link IllegalStateException} once the cursor or
 * its store is closed.
 */
public final class Cursor implements AutoCloseable {
  private final Scan scan;

  /** What the keys start with, which a keyspace does not show. */
  private byte[] hidden = Bytes.EMPTY;

  private @Nullable Throwable failure;

  Cursor(Scan scan) {
    this.scan = scan;
    scan.heldBy(this);
  }

  Cursor hiding(byte[] prefix) {
    hidden = prefix;
    return this;
  }

  /**
   * Moves to the next key, and returns false if there is none.
   *
   * @throws StoreException if a block cannot be read. Later calls throw too, so that an error is
   *     never taken for the end.
   */
  public boolean next() {
    checkUsable();
    try {
      return scan.next() != null;
    } catch (RuntimeException | Error e) {
      failure = e;
      throw e;
    } finally {
      Reference.reachabilityFence(this); // The store closes a cursor that has become unreachable.
    }
  }

  /**
   * Jumps, ahead or back. The next call of {@link #next} then gives the first row at or past {@code
   * key}, in this cursor's direction and within its range, as of the moment at which the scan
   * began. It also works after the end. A block that the cursor holds is not read again.
   *
   * @throws IllegalArgumentException for null, or a key over {@link Store#MAX_KEY_BYTES}
   */
  public void seek(byte[] key) {
    checkUsable();
    scan.seek(Bytes.concat(hidden, Arguments.key(key)));
  }

  private void checkUsable() {
    scan.checkOpen();
    if (failure != null) {
      throw failure instanceof StoreException same
          ? same
          : new StoreException("the scan has failed: " + failure, failure);
    }
  }

  /**
   * Returns the current key.
   *
   * @throws IllegalStateException unless the last call of {@link #next} returned true
   */
  public byte[] key() {
    return current().keyFrom(hidden.length);
  }

  /**
   * Returns the current value. One of over 16 KiB is read from the disk only now.
   *
   * @throws IllegalStateException unless the last call of {@link #next} returned true
   * @throws StoreException if the value cannot be read. Later steps throw too, so that the row is
   *     never passed over unseen.
   */
  public byte[] value() {
    try {
      scan.loadValue();
    } catch (RuntimeException | Error e) {
      failure = e;
      throw e;
    } finally {
      Reference.reachabilityFence(this);
    }
    return current().value();
  }

  /**
   * Returns when the current key expires, or null if it never does.
   *
   * @throws IllegalStateException unless the last call of {@link #next} returned true
   */
  public @Nullable Instant expiresAt() {
    return current().expiry();
  }

  private Entry current() {
    Entry current = scan.current();
    scan.checkOpen();
    if (current == null) {
      throw new IllegalStateException("the cursor is not on a key: next() must return true first");
    }
    return current;
  }

  /** Lets go of the files and the memory that the scan needed. A second call does nothing. */
  @Override
  public void close() {
    try {
      scan.finish();
    } finally {
      Reference.reachabilityFence(this); // Or it could be reported as never closed.
    }
  }
}
