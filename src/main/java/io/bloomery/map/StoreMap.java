package io.bloomery.map;

import static java.util.Objects.requireNonNull;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.Transaction;
import io.bloomery.error.CodecException;
import io.bloomery.map.Bounds.Bound;
import io.bloomery.options.KeyRange;
import java.time.Duration;
import java.time.Instant;
import java.util.AbstractMap;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One keyspace of a store, as a sorted map of typed keys and values.
 *
 * <pre>{@code
 * StoreMap<String, Long> counts = StoreMap.of(store, "counts", Codec.STRING, Codec.LONG);
 * counts.merge("visits", 1L, Long::sum);
 * }</pre>
 *
 * <p>It behaves as a {@link java.util.concurrent.ConcurrentSkipListMap} does, and a null key or
 * value throws {@link NullPointerException}. It keeps no state and needs no closing. Every read
 * decodes a new object, so changing a value that was read changes nothing in the map.
 *
 * <p><b>Updates</b> of one key are atomic, against all other writes to the store. {@link #set} and
 * {@link #put(Object, Object) put} remove a key's expiry, and {@link #compute compute}, {@link
 * #merge merge}, {@link #replace(Object, Object) replace} and the like keep it. Two values are the
 * same if they are equal, or have the same bytes.
 *
 * <p><b>Iterators</b> and streams are weakly consistent. They give each key that stays in the map
 * once, and may or may not show a change that is made meanwhile. They read ahead by at most 256 KiB
 * and a row, and hold nothing in the store. A parallel stream runs on one thread; to use several,
 * give each a {@code subMap}. For one moment, iterate {@linkplain #in(Snapshot) in a snapshot}.
 *
 * <p><b>Errors.</b> Bytes that a codec cannot decode throw {@link CodecException}. A key of another
 * type throws {@link ClassCastException}. {@link Store} gives the limits and the other errors.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the values
 */
public final class StoreMap<K, V> extends AbstractMap<K, V>
    implements ConcurrentNavigableMap<K, V> {
  final TypedKeyspace<K, V> space;
  final Updates<K, V> updates;
  private final Bounds bounds;

  private StoreMap(TypedKeyspace<K, V> space, Bounds bounds) {
    this.space = space;
    this.updates = new Updates<>(space);
    this.bounds = bounds;
  }

  /**
   * Returns the map of the rows in {@code store.keyspace(keyspace)}. The store does not know their
   * types, so give the same codecs each time.
   */
  public static <K, V> StoreMap<K, V> of(
      Store store, String keyspace, Codec<K> keys, Codec<V> values) {
    return new StoreMap<>(
        TypedKeyspace.of(
            requireNonNull(store, "store"),
            requireNonNull(keyspace, "keyspace"),
            requireNonNull(keys, "keys"),
            requireNonNull(values, "values")),
        Bounds.NONE);
  }

  /**
   * Returns this map as {@code transaction} sees it. Its reads and writes are the transaction's, so
   * it is for one thread at a time, and ends with the transaction. Its iterators show the
   * transaction's writes at once. To do so, they read a new page of rows after each write. Every
   * page counts as one range towards the transaction's limit on reads, and a change to any of its
   * rows is a conflict.
   *
   * @throws IllegalArgumentException if the transaction is of another store
   */
  public StoreMap<K, V> in(Transaction transaction) {
    requireSameStore(transaction.store(), "transaction");
    return new StoreMap<>(space.in(transaction), bounds);
  }

  /**
   * Returns this map as it was at {@code snapshot}. A write to it throws {@link
   * UnsupportedOperationException}.
   *
   * @throws IllegalArgumentException if the snapshot is of another store
   */
  public StoreMap<K, V> in(Snapshot snapshot) {
    requireSameStore(snapshot.store(), "snapshot");
    return new StoreMap<>(space.in(snapshot), bounds);
  }

  private void requireSameStore(Store store, String what) {
    if (!store.equals(space.store)) {
      throw new IllegalArgumentException("the " + what + " is not of this map's store");
    }
  }

  // Reads of one key

  @Override
  public @Nullable V get(Object key) {
    byte[] encoded = keyIfInRange(key);
    return encoded == null ? null : space.get(space.reader, encoded);
  }

  /** {@inheritDoc} It decodes no value, and does not read a large one. */
  @Override
  public boolean containsKey(Object key) {
    byte[] encoded = keyIfInRange(key);
    return encoded != null && space.reader.contains(encoded);
  }

  /** Returns when {@code key} expires, or null if it is absent or never does. */
  public @Nullable Instant expiresAt(K key) {
    byte[] encoded = keyIfInRange(key);
    return encoded == null ? null : space.reader.expiresAt(encoded);
  }

  /** Returns a key as it is stored, or null if it is outside this view. */
  @SuppressWarnings("unchecked") // The codec throws ClassCastException, as a sorted map must.
  byte @Nullable [] keyIfInRange(Object key) {
    byte[] encoded = space.stored((K) key);
    return bounds.contains(encoded) ? encoded : null;
  }

  private byte[] keyInRange(K key) {
    byte[] encoded = keyIfInRange(key);
    if (encoded == null) {
      throw new IllegalArgumentException("the key is outside the range of this view");
    }
    return encoded;
  }

  // Writes

  /** As {@link #put(Object, Object)}, but it does not read the old value, and so is faster. */
  public void set(K key, V value) {
    space.writer().put(keyInRange(key), space.values.encode(value));
  }

  /** As {@link #put(Object, Object, Duration)}, but it does not read the old value. */
  public void set(K key, V value, Duration ttl) {
    space.writer().put(keyInRange(key), space.values.encode(value), requireNonNull(ttl, "ttl"));
  }

  @Override
  public @Nullable V put(K key, V value) {
    return updates.put(keyInRange(key), value, null);
  }

  /**
   * Sets the value of {@code key} until {@code ttl} has passed, and returns the old one or null.
   *
   * @throws IllegalArgumentException if {@code ttl} is not positive, or ends after the year 2262
   */
  public @Nullable V put(K key, V value, Duration ttl) {
    return updates.put(keyInRange(key), value, requireNonNull(ttl, "ttl"));
  }

  @Override
  public @Nullable V putIfAbsent(K key, V value) {
    return updates.putIfAbsent(keyInRange(key), value, null);
  }

  /**
   * As {@link #putIfAbsent(Object, Object)}, with an expiry. A key that is present keeps its own.
   */
  public @Nullable V putIfAbsent(K key, V value, Duration ttl) {
    return updates.putIfAbsent(keyInRange(key), value, requireNonNull(ttl, "ttl"));
  }

  /** Sets each entry, and reads no old value. It is atomic only in a transaction. */
  @Override
  public void putAll(Map<? extends K, ? extends V> entries) {
    updates.putAll(entries, this::keyInRange);
  }

  @Override
  public @Nullable V remove(Object key) {
    byte[] encoded = keyIfInRange(key);
    return encoded == null ? null : updates.replaceIf(encoded, any -> true, null);
  }

  @Override
  public boolean remove(Object key, @Nullable Object value) {
    byte[] encoded = keyIfInRange(key);
    return encoded != null && value != null && updates.compareAndSet(encoded, value, null);
  }

  @Override
  public @Nullable V replace(K key, V value) {
    return updates.replaceIf(keyInRange(key), any -> true, requireNonNull(value, "value"));
  }

  @Override
  public boolean replace(K key, V oldValue, V newValue) {
    return updates.compareAndSet(
        keyInRange(key),
        requireNonNull(oldValue, "oldValue"),
        requireNonNull(newValue, "newValue"));
  }

  /**
   * Atomically stores what {@code function} makes of the value, where null stands for absent. The
   * function runs as in {@link Store#transact}: again after a conflict, and it may not write to the
   * store. To change several keys together, use {@link #in(Transaction)}.
   *
   * <p>The same holds for {@code computeIfPresent}, {@code merge} and {@code replaceAll}. A key
   * that they create has no expiry. The function of {@code computeIfAbsent} runs at most once, and
   * may write. Its result is dropped if another thread has put the key meanwhile.
   */
  @Override
  public @Nullable V compute(
      K key, BiFunction<? super K, ? super @Nullable V, ? extends @Nullable V> function) {
    requireNonNull(function, "function");
    if (keyIfInRange(key) == null && function.apply(key, null) == null) {
      return null;
    }
    return updates.compute(keyInRange(key), old -> function.apply(key, old));
  }

  @Override
  public @Nullable V computeIfPresent(
      K key, BiFunction<? super K, ? super V, ? extends @Nullable V> function) {
    requireNonNull(function, "function");
    return compute(key, (same, old) -> old == null ? null : function.apply(key, old));
  }

  @Override
  public @Nullable V merge(
      K key, V value, BiFunction<? super V, ? super V, ? extends @Nullable V> function) {
    requireNonNull(value, "value");
    requireNonNull(function, "function");
    return compute(key, (same, old) -> old == null ? value : function.apply(old, value));
  }

  @Override
  public void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
    requireNonNull(function, "function");
    for (K key : keySet()) {
      computeIfPresent(key, (same, old) -> requireNonNull(function.apply(key, old), "new value"));
    }
  }

  /** Removes every key of this map or view, atomically, with one small write. */
  @Override
  public void clear() {
    updates.clear(range());
  }

  @Override
  public Map.@Nullable Entry<K, V> pollFirstEntry() {
    return space.poll(range(), space::entry);
  }

  @Override
  public Map.@Nullable Entry<K, V> pollLastEntry() {
    return space.poll(range().reversed(), space::entry);
  }

  // Reads of a range

  KeyRange range() {
    return bounds.within(space.all);
  }

  /**
   * Counts the keys of this map or view at one moment, <b>by scanning them all</b>. It decodes
   * nothing, and reads no large value. A count over {@link Integer#MAX_VALUE} is given as that.
   */
  @Override
  public int size() {
    int count = 0;
    try (Cursor cursor = space.reader.scan(range())) {
      while (count < Integer.MAX_VALUE && cursor.next()) {
        count++;
      }
    }
    return count;
  }

  /** {@inheritDoc} It looks for one key, and asks the range filters first. */
  @Override
  public boolean isEmpty() {
    return space.first(range(), row -> true) == null;
  }

  @Override
  public boolean containsValue(Object value) {
    return values().contains(value);
  }

  @Override
  public K firstKey() {
    K first = space.first(range(), space::key);
    if (first == null) {
      throw new NoSuchElementException("the map is empty");
    }
    return first;
  }

  @Override
  public K lastKey() {
    return descendingMap().firstKey();
  }

  @Override
  public @Nullable K ceilingKey(K key) {
    return space.first(range().startingAt(space.stored(key)), space::key);
  }

  @Override
  public @Nullable K higherKey(K key) {
    return space.first(range().after(space.stored(key)), space::key);
  }

  @Override
  public @Nullable K floorKey(K key) {
    return descendingMap().ceilingKey(key);
  }

  @Override
  public @Nullable K lowerKey(K key) {
    return descendingMap().higherKey(key);
  }

  @Override
  public Map.@Nullable Entry<K, V> firstEntry() {
    return space.first(range(), space::entry);
  }

  @Override
  public Map.@Nullable Entry<K, V> lastEntry() {
    return descendingMap().firstEntry();
  }

  @Override
  public Map.@Nullable Entry<K, V> ceilingEntry(K key) {
    return space.first(range().startingAt(space.stored(key)), space::entry);
  }

  @Override
  public Map.@Nullable Entry<K, V> higherEntry(K key) {
    return space.first(range().after(space.stored(key)), space::entry);
  }

  @Override
  public Map.@Nullable Entry<K, V> floorEntry(K key) {
    return descendingMap().ceilingEntry(key);
  }

  @Override
  public Map.@Nullable Entry<K, V> lowerEntry(K key) {
    return descendingMap().higherEntry(key);
  }

  // Views

  /** Returns the stored order, which is that of the keys' bytes, or its reverse. Never null. */
  @Override
  public Comparator<? super K> comparator() {
    Comparator<K> order = space.keys.order();
    return bounds.isDescending() ? Collections.reverseOrder(order) : order;
  }

  /**
   * Returns a view of the record keys whose first components are exactly these. If the keys are
   * strings or arrays, it takes one of those, and gives the keys that start with it.
   *
   * @throws IllegalArgumentException if these are not the first components of a key, or the keys
   *     have another codec
   */
  public StoreMap<K, V> startingWith(Object... components) {
    return new StoreMap<>(space, bounds.startingWith(space.storedStart(components)));
  }

  @Override
  public StoreMap<K, V> subMap(K from, boolean fromInclusive, K to, boolean toInclusive) {
    return new StoreMap<>(space, bounds.between(at(from, fromInclusive), at(to, toInclusive)));
  }

  @Override
  public StoreMap<K, V> subMap(K from, K to) {
    return subMap(from, true, to, false);
  }

  @Override
  public StoreMap<K, V> headMap(K to, boolean inclusive) {
    return new StoreMap<>(space, bounds.between(null, at(to, inclusive)));
  }

  @Override
  public StoreMap<K, V> headMap(K to) {
    return headMap(to, false);
  }

  @Override
  public StoreMap<K, V> tailMap(K from, boolean inclusive) {
    return new StoreMap<>(space, bounds.between(at(from, inclusive), null));
  }

  @Override
  public StoreMap<K, V> tailMap(K from) {
    return tailMap(from, true);
  }

  private Bound at(K key, boolean isInclusive) {
    return new Bound(space.stored(key), isInclusive);
  }

  @Override
  public StoreMap<K, V> descendingMap() {
    return new StoreMap<>(space, bounds.reversed());
  }

  /** {@inheritDoc} None of its methods decodes a value. */
  @Override
  public NavigableSet<K> keySet() {
    return new KeySet<>(this);
  }

  @Override
  public NavigableSet<K> navigableKeySet() {
    return keySet();
  }

  @Override
  public NavigableSet<K> descendingKeySet() {
    return descendingMap().keySet();
  }

  @Override
  public Collection<V> values() {
    return new Values<>(this);
  }

  @Override
  public Set<Map.Entry<K, V>> entrySet() {
    return new EntrySet<>(this);
  }
}
