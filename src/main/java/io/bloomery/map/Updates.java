package io.bloomery.map;

import static java.util.Objects.requireNonNull;

import io.bloomery.Store;
import io.bloomery.StoreWriter;
import io.bloomery.WriteBatch;
import io.bloomery.options.KeyRange;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The writes of a map that take more than one call of the store. Each decodes and encodes before it
 * writes, so one that fails changes nothing, in a user's transaction too. Keys are as stored.
 */
record Updates<K, V>(TypedKeyspace<K, V> space) {
  private static final int BYTES_IN_A_BATCH = 1 << 20;
  private static final int ROWS_IN_A_BATCH = 10_000;

  /** Returns the old value. A null {@code ttl} means no expiry. */
  @Nullable V put(byte[] key, V value, @Nullable Duration ttl) {
    byte[] bytes = space.values.encode(value);
    WriteBatch put =
        ttl == null ? new WriteBatch().put(key, bytes) : new WriteBatch().put(key, bytes, ttl);
    return space.<@Nullable V>atomically(
        rows -> {
          V old = space.get(rows, key);
          rows.write(put);
          return old;
        });
  }

  /** Returns the value that was in the way. One that is gone before it is read is not. */
  @Nullable V putIfAbsent(byte[] key, V value, @Nullable Duration ttl) {
    byte[] bytes = space.values.encode(value);
    StoreWriter rows = space.writer();
    while (!(ttl == null ? rows.putIfAbsent(key, bytes) : rows.putIfAbsent(key, bytes, ttl))) {
      V present = space.get(rows, key);
      if (present != null) {
        return present;
      }
    }
    return null;
  }

  /** Writes in batches, so that a large map needs little memory, and few syncs. */
  void putAll(Map<? extends K, ? extends V> all, Function<K, byte[]> encodeKey) {
    StoreWriter rows = space.writer();
    WriteBatch batch = new WriteBatch();
    for (Map.Entry<? extends K, ? extends V> entry : all.entrySet()) {
      batch.put(encodeKey.apply(entry.getKey()), space.values.encode(entry.getValue()));
      if (batch.bytes() >= BYTES_IN_A_BATCH || batch.size() == ROWS_IN_A_BATCH) {
        rows.write(batch);
        batch.clear();
      }
    }
    rows.write(batch);
  }

  /** Stores what {@code change} makes of the value, and returns that. Null stands for absent. */
  @Nullable V compute(byte[] key, Function<@Nullable V, @Nullable V> change) {
    return space.<@Nullable V>atomically(
        rows -> {
          V old = space.get(rows, key);
          V value = change.apply(old);
          if (old != null || value != null) {
            overwrite(rows, key, value);
          }
          return value;
        });
  }

  /**
   * Replaces a value that passes {@code test}, and returns it. A null {@code value} deletes it.
   * Returns null if it changed nothing.
   */
  @Nullable V replaceIf(byte[] key, Predicate<V> test, @Nullable V value) {
    return space.<@Nullable V>atomically(
        rows -> {
          V old = space.get(rows, key);
          if (old == null || !test.test(old)) {
            return null;
          }
          overwrite(rows, key, value);
          return old;
        });
  }

  /** As {@link #replaceIf}, for a value that is the same as {@code expected}. */
  boolean compareAndSet(byte[] key, Object expected, @Nullable V value) {
    return replaceIf(key, old -> space.values.isSame(old, expected), value) != null;
  }

  /** Deletes a key without reading its value, and returns whether it was there. */
  boolean removeKey(byte[] key) {
    return space.atomically(
        rows -> {
          boolean isPresent = rows.contains(key);
          if (isPresent) {
            rows.delete(key);
          }
          return isPresent;
        });
  }

  /** A range that starts just after a key of the greatest length has a bound that is too long. */
  void clear(KeyRange range) {
    byte[] start = range.lowerBound();
    KeyRange ascending = range.isReversed() ? range.reversed() : range;
    if (start.length > Store.MAX_KEY_BYTES) {
      KeyRange before = KeyRange.prefix(Arrays.copyOf(start, Store.MAX_KEY_BYTES));
      ascending = ascending.startingAt(requireNonNull(before.upperBound()));
    }
    space.writer().deleteRange(ascending);
  }

  /** Keeps the expiry. If that passes before the commit, the transaction conflicts. */
  private void overwrite(StoreWriter rows, byte[] key, @Nullable V value) {
    if (value == null) {
      rows.delete(key);
      return;
    }
    Instant expiry = rows.expiresAt(key);
    if (expiry == null) {
      rows.put(key, space.values.encode(value));
    } else {
      rows.put(key, space.values.encode(value), expiry);
    }
  }
}
