package io.bloomery.map;

import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.Spliterator;
import org.jspecify.annotations.Nullable;

/**
 * What the keys, the values and the entries of a map have in common. The JDK's base classes ask for
 * the size before much of their work. Here that would be a scan of its own, and out of date at
 * once, so these methods do without.
 */
abstract class MapView<K, V, T> extends AbstractCollection<T> {
  final StoreMap<K, V> map;

  MapView(StoreMap<K, V> map) {
    this.map = map;
  }

  @Override
  public int size() {
    return map.size();
  }

  @Override
  public boolean isEmpty() {
    return map.isEmpty();
  }

  @Override
  public void clear() {
    map.clear();
  }

  @Override
  public boolean removeAll(Collection<?> others) {
    return removeIf(others::contains);
  }

  @Override
  public boolean retainAll(Collection<?> others) {
    Objects.requireNonNull(others);
    return removeIf(each -> !others.contains(each));
  }

  @Override
  public Spliterator<T> spliterator() {
    return new UnsplitSpliterator<>(iterator(), 0, null);
  }

  @Override
  public Object[] toArray() {
    return toList().toArray();
  }

  @Override
  public <A> A[] toArray(A[] array) {
    return toList().toArray(array);
  }

  private List<T> toList() {
    List<T> all = new ArrayList<>();
    forEach(all::add);
    return all;
  }

  /** The keys or the entries, which can be looked up. */
  abstract static class AsSet<K, V, T> extends MapView<K, V, T> implements Set<T> {
    AsSet(StoreMap<K, V> map) {
      super(map);
    }

    /** Costs a lookup for each of {@code others}, however large the map is. */
    @Override
    public boolean removeAll(Collection<?> others) {
      boolean hasChanged = false;
      for (Object other : others) {
        hasChanged |= other != null && remove(other);
      }
      return hasChanged;
    }

    @Override
    public Spliterator<T> spliterator() {
      return new UnsplitSpliterator<>(iterator(), Spliterator.DISTINCT, null);
    }

    /** Asks the other set alone, since one of its elements may be no key of this map's codec. */
    @Override
    public boolean equals(@Nullable Object other) {
      try {
        return other == this
            || (other instanceof Set<?> set && set.containsAll(this) && set.size() == size());
      } catch (ClassCastException ofAnotherType) {
        return false;
      }
    }

    @Override
    public int hashCode() {
      return stream().mapToInt(Object::hashCode).sum();
    }
  }
}
