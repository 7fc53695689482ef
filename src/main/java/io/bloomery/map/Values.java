package io.bloomery.map;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.function.Predicate;

/** The values of a map, in the order of their keys. */
final class Values<K, V> extends MapView<K, V, V> {
  Values(StoreMap<K, V> map) {
    super(map);
  }

  @Override
  public Iterator<V> iterator() {
    return PagedIterator.ofRows(map.space, map.range(), map.space::value);
  }

  @Override
  public boolean contains(Object value) {
    requireNonNull(value, "value");
    return stream().anyMatch(each -> map.space.values.isSame(each, value));
  }

  @Override
  public boolean remove(Object value) {
    return value != null
        && map.entrySet().stream()
            .filter(entry -> map.space.values.isSame(entry.getValue(), value))
            .anyMatch(entry -> map.remove(entry.getKey(), value));
  }

  @Override
  public boolean removeIf(Predicate<? super V> filter) {
    requireNonNull(filter);
    return map.entrySet().removeIf(entry -> filter.test(entry.getValue()));
  }
}
