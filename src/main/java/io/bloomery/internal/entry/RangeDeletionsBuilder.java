package io.bloomery.internal.entry;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.KeyArray;
import io.bloomery.internal.base.LongList;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Packs tombstones as they come, and keeps no object for any. The layers must come newest first,
 * and the tombstones of each in key order and apart. For one thread, and one use.
 */
public final class RangeDeletionsBuilder {
  /** The start and the end of each tombstone, in turn. */
  private final KeyArray.Builder bounds = new KeyArray.Builder();

  private final LongList sequences = new LongList();

  /** The number of each layer's first tombstone, and then the count of those in ended layers. */
  private final List<Integer> layerStarts = new ArrayList<>(List.of(0));

  /** The first bound of a layer that has no rank yet, and where that layer's bounds end. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared whole, or printed.
  private record Unranked(byte[] bound, int index, int layerEnd) {}

  public void add(RangeTombstone tombstone) {
    bounds.add(tombstone.start());
    bounds.add(tombstone.end());
    sequences.add(tombstone.sequence());
  }

  /** Makes a layer of the tombstones since the last one, if there are any. */
  public void endLayer() {
    if (sequences.size() > layerStarts.get(layerStarts.size() - 1)) {
      layerStarts.add(sequences.size());
    }
  }

  /** Ends the last layer, and returns them all. */
  public RangeDeletions build() {
    endLayer();
    int[] ranks = new int[2 * sequences.size()];
    KeyArray sorted = sort(bounds.build(), ranks);
    return new RangeDeletions(
        sorted,
        ranks,
        sequences.toArray(),
        layerStarts.stream().mapToInt(Integer::intValue).toArray());
  }

  /**
   * Returns the distinct bounds in order, and notes in {@code ranks} where each of {@code added} is
   * among them. The bounds of a layer are in order already, so this merges the layers.
   */
  private KeyArray sort(KeyArray added, int[] ranks) {
    Queue<Unranked> layers = new PriorityQueue<>((a, b) -> Bytes.compare(a.bound, b.bound));
    for (int layer = 0; layer + 1 < layerStarts.size(); layer++) {
      int first = 2 * layerStarts.get(layer);
      layers.add(new Unranked(added.get(first), first, 2 * layerStarts.get(layer + 1)));
    }
    KeyArray.Builder sorted = new KeyArray.Builder();
    byte[] previous = null;
    int rank = -1;
    for (Unranked least = layers.poll(); least != null; least = layers.poll()) {
      if (previous == null || Bytes.compare(previous, least.bound) != 0) {
        previous = least.bound;
        sorted.add(previous);
        rank++;
      }
      ranks[least.index] = rank;
      int next = least.index + 1;
      if (next < least.layerEnd) {
        layers.add(new Unranked(added.get(next), next, least.layerEnd));
      }
    }
    return sorted.build();
  }
}
