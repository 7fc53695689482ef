package io.bloomery;

import static io.bloomery.internal.base.Checks.given;

import io.bloomery.internal.entry.Mutation;
import io.bloomery.options.KeyRange;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts and deletes that {@link StoreWriter#write} applies together. Where two name the same key,
 * the later one wins.
 *
 * <pre>{@code
 * store.write(new WriteBatch().put(newKey, value).delete(oldKey));
 * }</pre>
 *
 * <p>For one thread at a time. Arrays are copied as they are added. A batch holds up to {@link
 * Store#MAX_BATCH_BYTES} of keys and values, in up to ten million writes. A method that is given
 * null, or would pass a limit, throws {@link IllegalArgumentException} and adds nothing.
 */
public final class WriteBatch {
  private final List<Mutation> mutations = new ArrayList<>();
  private int bytes;

  /** Creates an empty batch. */
  public WriteBatch() {}

  /** Adds a put with no expiry, and returns this batch. */
  public WriteBatch put(byte[] key, byte[] value) {
    return add(Arguments.put(key, value));
  }

  /**
   * Adds a put that expires {@code ttl} after the batch is written, and returns this batch. The ttl
   * must be positive; one that ends after the year 2262 is refused by the write.
   */
  public WriteBatch put(byte[] key, byte[] value, Duration ttl) {
    return add(Arguments.put(key, value, ttl));
  }

  /**
   * Adds a put that expires at {@code expiresAt}, and returns this batch. An instant that has
   * passed leaves the key absent, and one after 11 April 2262 is refused.
   */
  public WriteBatch put(byte[] key, byte[] value, Instant expiresAt) {
    return add(Arguments.put(key, value, expiresAt));
  }

  /** Adds a delete, and returns this batch. */
  public WriteBatch delete(byte[] key) {
    return add(Mutation.delete(given(key, "key")));
  }

  /**
   * Adds the deletion of a range, as in {@link StoreWriter#deleteRange}, and returns this batch. It
   * also removes what this batch has put there so far. An empty range adds nothing.
   */
  public WriteBatch deleteRange(KeyRange range) {
    Mutation deletion = Mutation.deleteRange(given(range, "range"));
    return deletion == null ? this : add(deletion);
  }

  /** Returns the number of puts and deletes. */
  public int size() {
    return mutations.size();
  }

  /** Returns the bytes of the keys and values, added up. */
  public long bytes() {
    return bytes;
  }

  /** Removes everything, so that the batch can be filled again. */
  public void clear() {
    mutations.clear();
    bytes = 0;
  }

  private WriteBatch add(Mutation mutation) {
    return addOwned(mutation.copy());
  }

  /** Adds a mutation whose arrays nobody will change. */
  WriteBatch addOwned(Mutation mutation) {
    Mutation.requireBatchOf(mutations.size() + 1, bytes + mutation.size(), "batch");
    mutations.add(mutation);
    bytes += mutation.size();
    return this;
  }

  List<Mutation> mutations() {
    return mutations;
  }
}
