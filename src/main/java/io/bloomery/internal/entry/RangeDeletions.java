package io.bloomery.internal.entry;

import io.bloomery.internal.base.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The range deletions of a table. Where two overlap, only the newer one matters, unless a snapshot
 * lies between them. So there is one layer of tombstones, and a further one for each such snapshot.
 * Immutable.
 */
public final class RangeDeletions implements Deletions {
  public static final RangeDeletions NONE = new RangeDeletions(List.of());

  /** Newest first, and none is empty. */
  private final List<DisjointTombstones> layers;

  public RangeDeletions(List<DisjointTombstones> layers) {
    this.layers = layers.stream().filter(layer -> !layer.list().isEmpty()).toList();
  }

  /**
   * Sorts any tombstones into layers. {@code layerOf} must not fall as the sequence number rises.
   */
  public static RangeDeletions of(
      List<RangeTombstone> tombstones, ToIntFunction<RangeTombstone> layerOf) {
    NavigableMap<Integer, List<RangeTombstone>> grouped = new TreeMap<>();
    tombstones.forEach(
        tombstone ->
            grouped
                .computeIfAbsent(layerOf.applyAsInt(tombstone), layer -> new ArrayList<>())
                .add(tombstone));
    return new RangeDeletions(
        grouped.descendingMap().values().stream().map(DisjointTombstones::flatten).toList());
  }

  @Override
  public @Nullable RangeTombstone covering(byte[] key, long sequence) {
    for (int i = 0; i < layers.size(); i++) {
      RangeTombstone tombstone = layers.get(i).covering(key);
      if (tombstone != null && tombstone.sequence() <= sequence) {
        return tombstone;
      }
    }
    return null;
  }

  /** Returns whether a reader at {@code sequence} sees no gap between two keys, both included. */
  public boolean coversAll(byte[] smallest, byte[] largest, long sequence) {
    RangeTombstone tombstone = covering(smallest, sequence);
    while (tombstone != null && Bytes.compare(tombstone.end(), largest) <= 0) {
      tombstone = covering(tombstone.end(), sequence);
    }
    return tombstone != null;
  }

  /** Returns the largest key of the tombstones that lie wholly before {@code key}, if any does. */
  public byte @Nullable [] largestKeyBefore(byte[] key) {
    return tombstones().stream()
        .map(RangeTombstone::largestKey)
        .filter(largest -> Bytes.compare(largest, key) < 0)
        .max(Bytes::compare)
        .orElse(null);
  }

  /** Returns what lies from {@code from} up to {@code until}, or to the end if that is null. */
  public RangeDeletions within(byte[] from, byte @Nullable [] until) {
    return isEmpty()
        ? this
        : new RangeDeletions(layers.stream().map(layer -> layer.within(from, until)).toList());
  }

  public RangeDeletions only(Predicate<RangeTombstone> wanted) {
    return new RangeDeletions(
        layers.stream()
            .map(layer -> new DisjointTombstones(layer.list().stream().filter(wanted).toList()))
            .toList());
  }

  @Override
  public boolean hasRangeDeletions() {
    return !isEmpty();
  }

  public boolean isEmpty() {
    return layers.isEmpty();
  }

  public List<DisjointTombstones> layers() {
    return layers;
  }

  /** Returns the tombstones of all layers. */
  public List<RangeTombstone> tombstones() {
    return layers.stream().flatMap(layer -> layer.list().stream()).toList();
  }
}
