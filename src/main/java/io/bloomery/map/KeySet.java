package io.bloomery.map;

import java.util.Comparator;
import java.util.Iterator;
import java.util.NavigableSet;
import java.util.Spliterator;
import org.jspecify.annotations.Nullable;

/** The keys of a map. Nothing here decodes a value, or reads a large one. */
final class KeySet<K, V> extends MapView.AsSet<K, V, K> implements NavigableSet<K> {
  KeySet(StoreMap<K, V> map) {
    super(map);
  }

  @Override
  public Iterator<K> iterator() {
    return PagedIterator.ofKeys(map.space, map.range());
  }

  @Override
  public Iterator<K> descendingIterator() {
    return descendingSet().iterator();
  }

  @Override
  public Spliterator<K> spliterator() {
    return new UnsplitSpliterator<>(
        iterator(), Spliterator.DISTINCT | Spliterator.SORTED, comparator());
  }

  @Override
  public boolean contains(Object key) {
    return map.containsKey(key);
  }

  @Override
  public boolean remove(Object key) {
    byte[] encoded = map.keyIfInRange(key);
    return encoded != null && map.updates.removeKey(encoded);
  }

  @Override
  public @Nullable K pollFirst() {
    return map.space.poll(map.range(), map.space::key);
  }

  @Override
  public @Nullable K pollLast() {
    return descendingSet().pollFirst();
  }

  @Override
  public Comparator<? super K> comparator() {
    return map.comparator();
  }

  @Override
  public K first() {
    return map.firstKey();
  }

  @Override
  public K last() {
    return map.lastKey();
  }

  @Override
  public @Nullable K lower(K key) {
    return map.lowerKey(key);
  }

  @Override
  public @Nullable K floor(K key) {
    return map.floorKey(key);
  }

  @Override
  public @Nullable K ceiling(K key) {
    return map.ceilingKey(key);
  }

  @Override
  public @Nullable K higher(K key) {
    return map.higherKey(key);
  }

  @Override
  public NavigableSet<K> descendingSet() {
    return map.descendingKeySet();
  }

  @Override
  public NavigableSet<K> subSet(K from, boolean fromInclusive, K to, boolean toInclusive) {
    return map.subMap(from, fromInclusive, to, toInclusive).keySet();
  }

  @Override
  public NavigableSet<K> subSet(K from, K to) {
    return map.subMap(from, to).keySet();
  }

  @Override
  public NavigableSet<K> headSet(K to, boolean inclusive) {
    return map.headMap(to, inclusive).keySet();
  }

  @Override
  public NavigableSet<K> headSet(K to) {
    return map.headMap(to).keySet();
  }

  @Override
  public NavigableSet<K> tailSet(K from, boolean inclusive) {
    return map.tailMap(from, inclusive).keySet();
  }

  @Override
  public NavigableSet<K> tailSet(K from) {
    return map.tailMap(from).keySet();
  }
}
