package io.bloomery.map;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The entries of a map. */
final class EntrySet<K, V> extends MapView.AsSet<K, V, Map.Entry<K, V>> {
  EntrySet(StoreMap<K, V> map) {
    super(map);
  }

  @Override
  public Iterator<Map.Entry<K, V>> iterator() {
    return PagedIterator.ofRows(
        map.space,
        map.range(),
        (key, value) -> new MapEntry(map.space.key(key), map.space.value(key, value)));
  }

  @Override
  public boolean contains(@Nullable Object other) {
    if (!(other instanceof Map.Entry<?, ?> entry)) {
      return false;
    }
    V value = map.get(entry.getKey());
    return value != null && map.space.values.isSame(value, entry.getValue());
  }

  @Override
  public boolean remove(@Nullable Object other) {
    return other instanceof Map.Entry<?, ?> entry && map.remove(entry.getKey(), entry.getValue());
  }

  /** Spares an entry whose value has changed since {@code filter} saw it. */
  @Override
  public boolean removeIf(Predicate<? super Map.Entry<K, V>> filter) {
    requireNonNull(filter);
    boolean hasChanged = false;
    for (Map.Entry<K, V> entry : this) {
      hasChanged |= filter.test(entry) && remove(entry);
    }
    return hasChanged;
  }

  /** An entry as it was read. Setting its value replaces that in the map, if it is still there. */
  private final class MapEntry implements Map.Entry<K, V> {
    private Map.Entry<K, V> seen;

    MapEntry(K key, V value) {
      seen = Map.entry(key, value);
    }

    @Override
    public K getKey() {
      return seen.getKey();
    }

    @Override
    public V getValue() {
      return seen.getValue();
    }

    @Override
    public V setValue(V value) {
      V old = getValue();
      map.replace(getKey(), value);
      seen = Map.entry(getKey(), value);
      return old;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return seen.equals(other);
    }

    @Override
    public int hashCode() {
      return seen.hashCode();
    }

    @Override
    public String toString() {
      return seen.toString();
    }
  }
}
