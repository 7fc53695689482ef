package io.bloomery;

import io.bloomery.options.KeyRange;
import java.time.Duration;
import java.time.Instant;

/**
 * The writes that a {@link Store}, a {@link Transaction} and their keyspaces have in common. Not
 * for users to implement: later versions may add methods.
 *
 * <p>Arrays that are passed in are copied. {@link Store} gives the limits and errors.
 */
public interface StoreWriter extends StoreReader {
  /** Sets the value of {@code key}, and removes any expiry that it had. */
  void put(byte[] key, byte[] value);

  /**
   * Sets the value of {@code key} until {@code ttl} has passed on the store's clock. From that
   * instant the key is absent, and no older value returns.
   *
   * @throws IllegalArgumentException if {@code ttl} is not positive, or ends after the year 2262
   */
  void put(byte[] key, byte[] value, Duration ttl);

  /**
   * Sets the value of {@code key} until {@code expiresAt}. An instant that has passed leaves the
   * key absent. With {@link #expiresAt}, this lets an update keep a key's expiry.
   *
   * @throws IllegalArgumentException if {@code expiresAt} is after 11 April 2262
   */
  void put(byte[] key, byte[] value, Instant expiresAt);

  /**
   * Sets the value of {@code key} if it is absent, atomically against every other write.
   *
   * @return true if this call stored the value
   */
  boolean putIfAbsent(byte[] key, byte[] value);

  /**
   * As {@link #putIfAbsent(byte[], byte[])}, with an expiry as in {@link #put(byte[], byte[],
   * Duration)}. A key that is present keeps its own expiry.
   */
  boolean putIfAbsent(byte[] key, byte[] value, Duration ttl);

  /** Removes {@code key}, if it is present. */
  void delete(byte[] key);

  /**
   * Removes every key of {@code range}, atomically and whatever their number, with one small write.
   * Keys that are put later are not affected. The space returns in the background.
   *
   * @throws IllegalArgumentException if a bound is longer than a key may be
   */
  void deleteRange(KeyRange range);

  /**
   * Applies a batch in its order. No reader and no recovery ever sees a part of it. The batch is
   * left as it is, and may be written again.
   */
  void write(WriteBatch batch);

  /** {@inheritDoc} It takes writes too, and {@code deleteRange(KeyRange.all())} empties it. */
  @Override
  default StoreWriter keyspace(String name) {
    return new KeyspaceWriter(this, Keyspace.named(name));
  }
}
