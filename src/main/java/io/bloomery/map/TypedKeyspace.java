package io.bloomery.map;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.StoreReader;
import io.bloomery.StoreWriter;
import io.bloomery.error.CodecException;
import io.bloomery.options.KeyRange;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What all views of a map share: its codecs, and its keyspace in the store itself, in a transaction
 * or in a snapshot.
 */
final class TypedKeyspace<K, V> {
  private static final int KEY_BYTES_IN_A_MESSAGE = 64;

  final Store store;
  final Codec<K> keys;
  final Codec<V> values;
  final StoreReader rows;
  private final String name;
  private final boolean isLive;

  /** Takes {@code store} as its {@code source}, or a transaction or a snapshot of that. */
  TypedKeyspace(Store store, StoreReader source, String name, Codec<K> keys, Codec<V> values) {
    this.store = store;
    this.keys = keys;
    this.values = values;
    this.rows = source.keyspace(name);
    this.name = name;
    this.isLive = source instanceof Store;
  }

  TypedKeyspace<K, V> in(StoreReader source) {
    return new TypedKeyspace<>(store, source, name, keys, values);
  }

  StoreWriter writer() {
    if (rows instanceof StoreWriter writer) {
      return writer;
    }
    throw new UnsupportedOperationException("a map in a snapshot cannot be changed");
  }

  /** Runs {@code step} in the map's transaction, or else in one of its own, perhaps again. */
  <T extends @Nullable Object> T atomically(Function<StoreWriter, T> step) {
    return isLive
        ? store.transact(transaction -> step.apply(transaction.keyspace(name)))
        : step.apply(writer());
  }

  @Nullable V get(StoreReader from, byte[] key) {
    byte[] value = from.get(key);
    return value == null ? null : value(key, value);
  }

  /** Returns what {@code read} makes of the first row of a range, or null if it has none. */
  <T> @Nullable T first(KeyRange range, Function<Cursor, T> read) {
    try (Cursor cursor = rows.scan(range)) {
      return cursor.next() ? read.apply(cursor) : null;
    }
  }

  /** As {@link #first}, and deletes that row unless {@code read} throws. */
  <T> @Nullable T poll(KeyRange range, Function<Cursor, T> read) {
    return this.<@Nullable T>atomically(
        writer -> {
          try (Cursor cursor = writer.scan(range)) {
            if (!cursor.next()) {
              return null;
            }
            T row = read.apply(cursor);
            writer.delete(cursor.key());
            return row;
          }
        });
  }

  K key(Cursor row) {
    return key(row.key());
  }

  Map.Entry<K, V> entry(Cursor row) {
    return Map.entry(key(row), value(row.key(), row.value()));
  }

  K key(byte[] key) {
    return decode(keys, key, "the key", key);
  }

  V value(byte[] key, byte[] value) {
    return decode(values, value, "the value of the key", key);
  }

  private <T> T decode(Codec<T> codec, byte[] bytes, String what, byte[] key) {
    try {
      return codec.decode(bytes);
    } catch (CodecException e) {
      int shown = Math.min(key.length, KEY_BYTES_IN_A_MESSAGE);
      String hex = HexFormat.of().formatHex(key, 0, shown) + (shown < key.length ? "..." : "");
      throw new CodecException(
          "cannot decode %s 0x%s in the keyspace \"%s\": %s"
              .formatted(what, hex, name, e.getMessage()),
          e.getCause());
    }
  }
}
