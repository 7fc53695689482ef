package io.bloomery.internal.entry;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.KeyArray;
import io.bloomery.internal.base.SortedKeys;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The range deletions of a table. Where two overlap, only the newer one matters, unless a snapshot
 * lies between them. So there is one layer of tombstones, and a further one for each such snapshot.
 * Immutable.
 *
 * <p>The bounds of all layers are kept once, in order, and a bound's place among them is its rank.
 * A tombstone is then three numbers: two ranks and a sequence number. The keys from one bound up to
 * the next lie under the same tombstones, and form the slot with that bound's rank. One search
 * finds a key's slot, and a {@link SegmentTree} the slot's tombstone. Neither walks the layers.
 */
public final class RangeDeletions implements Deletions {
  public static final RangeDeletions NONE = new RangeDeletionsBuilder().build();

  /** About what the objects here take whose sizes count only the contents of their arrays. */
  private static final int OBJECT_BYTES = 480;

  private static final int MAX_SIGNPOSTS = 128;

  private final KeyArray bounds;

  /**
   * Every so many bounds once more, in a form that is faster to search but takes more memory. Where
   * the bounds are few, these are all of them.
   */
  private final SortedKeys signposts;

  private final int boundsPerSignpost;

  /** The ranks at which a tombstone ends. */
  private final BitSet ends;

  // Tombstones are numbered layer by layer, the newest layer first, and in key order within each.
  private final PackedNumbers starts;
  private final PackedNumbers slotCounts;
  private final PackedNumbers sequences;

  /** The number of each layer's first tombstone, and then the count of all. No layer is empty. */
  private final int[] layerStarts;

  private final long lastSequence;
  private final SegmentTree tree;

  /** {@code ranks} has those of each tombstone's start and end, in turn. */
  RangeDeletions(KeyArray bounds, int[] ranks, long[] sequences, int[] layerStarts) {
    int count = sequences.length;
    this.bounds = bounds;
    this.boundsPerSignpost = bounds.size() / MAX_SIGNPOSTS + 1;
    this.signposts =
        new SortedKeys(
            IntStream.iterate(0, rank -> rank < bounds.size(), rank -> rank + boundsPerSignpost)
                .mapToObj(bounds::get)
                .toList());
    this.ends = new BitSet(bounds.size());
    for (int number = 0; number < count; number++) {
      ends.set(ranks[2 * number + 1]);
    }
    this.starts = new PackedNumbers(count, i -> ranks[2 * i]);
    this.slotCounts = new PackedNumbers(count, i -> ranks[2 * i + 1] - ranks[2 * i]);
    this.sequences = new PackedNumbers(count, i -> sequences[i]);
    this.layerStarts = layerStarts;
    this.lastSequence = Arrays.stream(sequences).max().orElse(0);
    this.tree =
        new SegmentTree(count, i -> ranks[2 * i], i -> ranks[2 * i + 1], this.sequences::get);
  }

  /**
   * Sorts any tombstones into layers. {@code layerOf} must not fall as the sequence number rises.
   */
  public static RangeDeletions of(
      List<RangeTombstone> tombstones, ToIntFunction<RangeTombstone> layerOf) {
    return of(tombstones, layerOf, any -> true);
  }

  /** As above, and of the pieces that the layers have, keeps only the {@code wanted}. */
  public static RangeDeletions of(
      List<RangeTombstone> tombstones,
      ToIntFunction<RangeTombstone> layerOf,
      Predicate<RangeTombstone> wanted) {
    NavigableMap<Integer, List<RangeTombstone>> grouped = new TreeMap<>();
    for (RangeTombstone tombstone : tombstones) {
      grouped
          .computeIfAbsent(layerOf.applyAsInt(tombstone), layer -> new ArrayList<>())
          .add(tombstone);
    }
    RangeDeletionsBuilder builder = new RangeDeletionsBuilder();
    while (!grouped.isEmpty()) {
      DisjointTombstones layer = DisjointTombstones.flatten(grouped.pollLastEntry().getValue());
      layer.list().stream().filter(wanted).forEachOrdered(builder::add);
      builder.endLayer();
    }
    return builder.build();
  }

  @Override
  public @Nullable RangeTombstone covering(byte[] key, long sequence) {
    int number = newestOver(slotOf(key), sequence);
    return number == SegmentTree.NONE ? null : tombstone(number);
  }

  /** Returns whether a reader at {@code sequence} sees no gap between two keys, both included. */
  public boolean coversAll(byte[] smallest, byte[] largest, long sequence) {
    int lastSlot = slotOf(largest);
    int number = newestOver(slotOf(smallest), sequence);
    while (number != SegmentTree.NONE && endOf(number) <= lastSlot) {
      number = newestOver(endOf(number), sequence);
    }
    return number != SegmentTree.NONE;
  }

  /** Returns the rank of the last bound that is not after {@code key}, or -1. */
  private int slotOf(byte[] key) {
    int next = signposts.firstAfter(key) * boundsPerSignpost;
    int low = Math.max(0, next - boundsPerSignpost + 1);
    int high = Math.min(bounds.size(), next);
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (bounds.compare(middle, key, 0) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }

  private int newestOver(int slot, long sequence) {
    return slot < 0 ? SegmentTree.NONE : tree.newestOver(slot, sequence);
  }

  private int endOf(int number) {
    return starts.getInt(number) + slotCounts.getInt(number);
  }

  private RangeTombstone tombstone(int number) {
    return new RangeTombstone.Packed(this, number, sequences.get(number));
  }

  byte[] startKey(int number) {
    return bounds.get(starts.getInt(number));
  }

  byte[] endKey(int number) {
    return bounds.get(endOf(number));
  }

  /** Returns the first key that a tombstone covers. There must be one. */
  public byte[] smallestKey() {
    return bounds.get(0);
  }

  /** Returns a key that no covered key comes after, which is the empty key if none is covered. */
  public byte[] largestKey() {
    return isEmpty() ? Bytes.EMPTY : RangeTombstone.largestKey(bounds.get(bounds.size() - 1));
  }

  /**
   * Returns the largest key of the tombstones that reach past {@code from} and lie wholly before
   * {@code until}, if any does. All lie before null.
   */
  public byte @Nullable [] largestKeyBetween(byte[] from, byte @Nullable [] until) {
    int first = slotOf(from) + 1;
    int last = until == null ? bounds.size() - 1 : slotOf(until);
    // An end that is the limit itself may stand in for its largest key, and then does not count.
    for (int end = ends.previousSetBit(last); end >= first; end = ends.previousSetBit(end - 1)) {
      byte[] largest = RangeTombstone.largestKey(bounds.get(end));
      if (until == null || Bytes.compare(largest, until) < 0) {
        return largest;
      }
    }
    return null;
  }

  /** Returns what lies from {@code from} up to {@code until}, or to the end if that is null. */
  public RangeDeletions within(byte[] from, byte @Nullable [] until) {
    if (isEmpty() || (bounds.compare(0, from, 0) >= 0 && endsBy(bounds.size() - 1, until))) {
      return this;
    }
    RangeDeletionsBuilder builder = new RangeDeletionsBuilder();
    for (int layer = 0; layer < layerCount(); layer++) {
      forEachWithin(layer, from, until, builder::add);
      builder.endLayer();
    }
    return builder.build();
  }

  /** Names the tombstones of {@link #within}, without packing them again. */
  public void forEachWithin(byte[] from, byte @Nullable [] until, Consumer<RangeTombstone> action) {
    for (int layer = 0; layer < layerCount(); layer++) {
      forEachWithin(layer, from, until, action);
    }
  }

  private void forEachWithin(
      int layer, byte[] from, byte @Nullable [] until, Consumer<RangeTombstone> action) {
    for (int number = firstEndingAfter(layer, from); number < layerStarts[layer + 1]; number++) {
      int start = starts.getInt(number);
      if (until != null && bounds.compare(start, until, 0) >= 0) {
        return;
      }
      RangeTombstone whole = tombstone(number);
      RangeTombstone rest = bounds.compare(start, from, 0) < 0 ? whole.from(from) : whole;
      action.accept(until == null || endsBy(endOf(number), until) ? rest : rest.until(until));
    }
  }

  private int firstEndingAfter(int layer, byte[] key) {
    int low = layerStarts[layer];
    int high = layerStarts[layer + 1];
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (endsBy(endOf(middle), key)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private boolean endsBy(int end, byte @Nullable [] key) {
    return key == null || bounds.compare(end, key, 0) <= 0;
  }

  @Override
  public boolean hasRangeDeletions() {
    return !isEmpty();
  }

  public boolean isEmpty() {
    return layerCount() == 0;
  }

  /** Returns the sequence number of the newest tombstone, or 0. */
  public long lastSequence() {
    return lastSequence;
  }

  public int layerCount() {
    return layerStarts.length - 1;
  }

  /** Returns the tombstones of a layer in key order, as a view. Layer 0 is the newest. */
  public List<RangeTombstone> layer(int layer) {
    return tombstones().subList(layerStarts[layer], layerStarts[layer + 1]);
  }

  /** Returns the tombstones of all layers, as a view that makes each when it is asked for. */
  public List<RangeTombstone> tombstones() {
    return new AbstractList<>() {
      @Override
      public RangeTombstone get(int index) {
        return tombstone(Objects.checkIndex(index, size()));
      }

      @Override
      public int size() {
        return layerStarts[layerCount()];
      }
    };
  }

  /** Returns the heap that these take. Tables that have none share {@link #NONE}, for nothing. */
  public long memoryBytes() {
    return isEmpty()
        ? 0
        : OBJECT_BYTES
            + bounds.memoryBytes()
            + signposts.memoryBytes()
            + ends.size() / Byte.SIZE
            + starts.memoryBytes()
            + slotCounts.memoryBytes()
            + sequences.memoryBytes()
            + (long) Integer.BYTES * layerStarts.length
            + tree.memoryBytes();
  }
}
