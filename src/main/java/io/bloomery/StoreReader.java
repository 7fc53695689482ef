package io.bloomery;

import io.bloomery.error.ClockNotSetException;
import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.options.KeyRange;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The reads that a {@link Store}, a {@link Snapshot}, a {@link Transaction} and their keyspaces
 * have in common. Safe for many threads, except on a transaction. Not for users to implement: later
 * versions may add methods.
 *
 * <p>Arrays that are passed in are not kept, and those returned belong to the caller. Every method
 * throws:
 *
 * <ul>
 *   <li>{@link IllegalArgumentException} for null, or a key over {@link Store#MAX_KEY_BYTES};
 *   <li>{@link IllegalStateException} after the store, the snapshot or the transaction is closed;
 *   <li>{@link StoreException} if a file cannot be read, and its subclass {@link
 *       CorruptionException} if it is damaged. An error is never reported as an absent key;
 *   <li>{@link ClockNotSetException} for a key with an expiry, while the system's clock is before
 *       2026.
 * </ul>
 */
public interface StoreReader {
  /** Returns the value of {@code key}, or null if it was never put, is deleted or has expired. */
  byte @Nullable [] get(byte[] key);

  /**
   * Returns whether {@code key} has a value. The answer is exact, and a large value is not read.
   */
  boolean contains(byte[] key);

  /**
   * Returns the value of each key, in order, with null where a key is absent. All answers come from
   * one moment, and a block that several keys need is read once.
   *
   * @throws IllegalArgumentException in a keyspace whose name, repeated for each key, would take
   *     over 256 MiB, or 64 MiB in a transaction
   */
  List<byte @Nullable []> getAll(List<byte[]> keys);

  /**
   * Returns a cursor over the keys of {@code range}, as they are at this call. The caller must
   * close it.
   */
  Cursor scan(KeyRange range);

  /** Returns when {@code key} expires, or null if it is absent or never does. */
  @Nullable Instant expiresAt(byte[] key);

  /**
   * Returns a view of the keys that start with {@code name} in UTF-8 and a zero byte, which shows
   * them without that start. No other key can be reached through it. A view costs nothing to make,
   * needs no closing, and may have views of its own. The name counts towards the length of each
   * key.
   *
   * @throws IllegalArgumentException if the name is empty, has a zero character or half of a
   *     surrogate pair, or with the names around it is too long for a key
   */
  StoreReader keyspace(String name);
}
