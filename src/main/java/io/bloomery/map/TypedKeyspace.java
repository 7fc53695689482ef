package io.bloomery.map;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.StoreReader;
import io.bloomery.StoreWriter;
import io.bloomery.Transaction;
import io.bloomery.error.CodecException;
import io.bloomery.options.KeyRange;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What all views of a map share: its codecs, its keyspace, and whether that is read in the store
 * itself, in a transaction or in a snapshot.
 *
 * <p>Keys are passed around as they are stored, with the keyspace's name in front. A {@link
 * StoreReader#keyspace} view would add that too, but at the price of a second array for each miss.
 */
final class TypedKeyspace<K, V> {
  private static final int KEY_BYTES_IN_A_MESSAGE = 64;

  final Store store;
  final StoreReader reader;
  final Codec<K> keys;
  final Codec<V> values;
  final KeyRange all;
  private final String name;
  private final byte[] prefix;

  /** The {@code reader} is the store, or a transaction or a snapshot of it. */
  private TypedKeyspace(
      Store store, StoreReader reader, String name, Codec<K> keys, Codec<V> values) {
    this.store = store;
    this.reader = reader;
    this.keys = keys;
    this.values = values;
    this.name = name;
    this.prefix = (name + '\0').getBytes(UTF_8);
    this.all = KeyRange.prefix(prefix);
  }

  static <K, V> TypedKeyspace<K, V> of(Store store, String name, Codec<K> keys, Codec<V> values) {
    StoreReader unused = store.keyspace(name); // Refuses a bad name.
    return new TypedKeyspace<>(store, store, name, keys, values);
  }

  TypedKeyspace<K, V> in(StoreReader other) {
    return new TypedKeyspace<>(store, other, name, keys, values);
  }

  StoreWriter writer() {
    if (reader instanceof StoreWriter writer) {
      return writer;
    }
    throw new UnsupportedOperationException("a map in a snapshot cannot be changed");
  }

  /** Runs {@code step} in the map's transaction, or else in one of its own, perhaps again. */
  <T extends @Nullable Object> T atomically(Function<StoreWriter, T> step) {
    return reader instanceof Store ? store.transact(step::apply) : step.apply(writer());
  }

  /** Returns a number that changes with each write of the map's transaction, if it has one. */
  int ownWrites() {
    return reader instanceof Transaction transaction ? transaction.writeCount() : 0;
  }

  byte[] stored(K key) {
    return keys.encodeAfter(prefix, key);
  }

  /** Returns the start of the stored keys that start with {@code components}. */
  byte[] storedStart(Object[] components) {
    return Output.join(prefix, keys.prefix(components));
  }

  @Nullable V get(StoreReader from, byte[] key) {
    byte[] value = from.get(key);
    return value == null ? null : value(key, value);
  }

  /** Returns what {@code read} makes of the first row of a range, or null if it has none. */
  <T> @Nullable T first(KeyRange range, Function<Cursor, T> read) {
    try (Cursor cursor = reader.scan(range)) {
      return cursor.next() ? read.apply(cursor) : null;
    }
  }

  /**
   * As {@link #first}, and deletes that row unless {@code read} throws. In a queue, the seek also
   * passes the rows that were taken before, until a merge drops them.
   */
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
    return decode(keys, Arrays.copyOfRange(key, prefix.length, key.length), "the key", key);
  }

  V value(byte[] key, byte[] value) {
    return decode(values, value, "the value of the key", key);
  }

  private <T> T decode(Codec<T> codec, byte[] bytes, String what, byte[] key) {
    try {
      return codec.decode(bytes);
    } catch (CodecException e) {
      int end = Math.min(key.length, prefix.length + KEY_BYTES_IN_A_MESSAGE);
      String hex =
          HexFormat.of().formatHex(key, prefix.length, end) + (end < key.length ? "..." : "");
      throw new CodecException(
          "cannot decode %s 0x%s in the keyspace \"%s\": %s"
              .formatted(what, hex, name, e.getMessage()),
          e.getCause());
    }
  }
}
