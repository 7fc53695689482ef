package io.bloomery.internal.entry;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Finds the newest span over a slot that a reader may see: a segment tree (Bentley, 1977). Slots
 * and spans are numbered from 0. Of two spans that overlap, the newer must have the lower number.
 * Immutable.
 *
 * <p>A node of height h stands for 2^h slots in a row. A span is listed in the fewest nodes that
 * make it up, which are at most two of each height. So the spans over a slot are those in its one
 * node of each height, and each node's list takes one binary search.
 *
 * <pre>
 * height 2  |       .       |       .       |
 * height 1  |   .   |   a   |   a   |   .   |    the span a, of the slots 1 to 6
 * height 0  | . | a | . | . | . | . | a | . |
 * </pre>
 *
 * <p>Only the heights that list a span are kept. Spans that do not overlap have one slot each, and
 * need only the lowest.
 */
final class SegmentTree {
  /** The number of no span. It is above all others, and so stands for the oldest. */
  static final int NONE = Integer.MAX_VALUE;

  /** About what this object takes without its arrays, and each level too. */
  private static final int OBJECT_BYTES = 32;

  /**
   * The nodes of one height.
   *
   * @param listStarts for each node, where its list starts in {@code spans}, and then the last end
   * @param spans the lists of all the nodes, each with its newest span first
   */
  private record Level(int height, PackedNumbers listStarts, PackedNumbers spans) {}

  private final Level[] levels;
  private final IntToLongFunction sequenceOf;

  /** A span has the slots from its start up to, but without, its end. */
  SegmentTree(
      int spanCount,
      IntUnaryOperator startOf,
      IntUnaryOperator endOf,
      IntToLongFunction sequenceOf) {
    int slots = IntStream.range(0, spanCount).map(endOf).max().orElse(0);
    int widest =
        IntStream.range(0, spanCount)
            .map(span -> endOf.applyAsInt(span) - startOf.applyAsInt(span))
            .max()
            .orElse(0);
    List<Level> used = new ArrayList<>();
    for (int height = 0; widest >> height > 0; height++) {
      addLevel(height, (slots >> height) + 1, spanCount, startOf, endOf, used);
    }
    this.levels = used.toArray(Level[]::new);
    this.sequenceOf = sequenceOf;
  }

  /** Sorts the spans by node with a counting sort, which keeps their order within each. */
  private static void addLevel(
      int height,
      int nodes,
      int spanCount,
      IntUnaryOperator startOf,
      IntUnaryOperator endOf,
      List<Level> levels) {
    int[] places = new int[nodes + 1];
    IntConsumer count = node -> places[node]++;
    for (int span = 0; span < spanCount; span++) {
      forEachNode(height, startOf.applyAsInt(span), endOf.applyAsInt(span), count);
    }
    for (int node = 1; node <= nodes; node++) {
      places[node] += places[node - 1];
    }
    // Each list is filled from its end, which leaves its place at its start.
    int[] spans = new int[places[nodes]];
    for (int span = spanCount - 1; span >= 0; span--) {
      int listed = span;
      forEachNode(
          height,
          startOf.applyAsInt(span),
          endOf.applyAsInt(span),
          node -> spans[--places[node]] = listed);
    }
    if (spans.length > 0) {
      levels.add(
          new Level(
              height,
              new PackedNumbers(places.length, i -> places[i]),
              new PackedNumbers(spans.length, i -> spans[i])));
    }
  }

  /**
   * Names the nodes of one height that list a span. Those that lie wholly in the span pair up into
   * nodes of the next height, except for a right child at the start and a left child at the end.
   */
  private static void forEachNode(int height, int start, int end, IntConsumer action) {
    int first = ((start - 1) >> height) + 1;
    int last = (end >> height) - 1;
    if (first <= last && first % 2 == 1) {
      action.accept(first);
    }
    if (first <= last && last % 2 == 0) {
      action.accept(last);
    }
  }

  /**
   * Returns the newest span over {@code slot} that is not after {@code sequence}, or {@link #NONE}.
   * The slot must not be past the last end.
   */
  int newestOver(int slot, long sequence) {
    int newest = NONE;
    for (Level level : levels) {
      int node = slot >> level.height;
      int low = level.listStarts.getInt(node);
      int high = level.listStarts.getInt(node + 1);
      // Most readers see every span, so the first probe is at the newest, and not in the middle.
      for (int probe = low; low < high; probe = (low + high) >>> 1) {
        int span = level.spans.getInt(probe);
        if (span > newest) {
          high = probe;
        } else if (sequenceOf.applyAsLong(span) <= sequence) {
          newest = span;
          high = probe;
        } else {
          low = probe + 1;
        }
      }
    }
    return newest;
  }

  long memoryBytes() {
    long bytes = OBJECT_BYTES;
    for (Level level : levels) {
      bytes += OBJECT_BYTES + level.listStarts.memoryBytes() + level.spans.memoryBytes();
    }
    return bytes;
  }
}
