package io.bloomery.internal.memtable;

import io.bloomery.internal.entry.Deletions;
import io.bloomery.internal.entry.DisjointTombstones;
import io.bloomery.internal.entry.RangeTombstone;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A memtable's range deletions, which one thread adds while readers ask at any sequence number.
 *
 * <p>They are kept as a Fenwick tree (Fenwick, 1994). Node n holds the flattened tombstones of the
 * deletions up to the nth, as many of them as the lowest set bit of n is worth. Any first n
 * deletions are then the nodes that remain as one bit of n after another is cleared. So adding and
 * asking take logarithmic time however the ranges overlap, and no node ever changes.
 */
final class GrowingDeletions implements Deletions {
  /** A node, its list, its own tombstone and the headers of that one's bounds. */
  private static final int BYTES_PER_NODE = 144;

  /** A node shares the tombstones of its children, except for the pieces of those that it cuts. */
  private static final int BYTES_PER_REFERENCE = 4;

  private static final int BYTES_PER_PIECE = 32;

  private record Node(RangeTombstone last, DisjointTombstones tombstones) {}

  /** Numbered from 1. */
  private volatile Node[] nodes = new Node[2];

  private volatile int count;

  /**
   * Adds a tombstone that is newer than all the others, and returns about the bytes that it takes.
   */
  int add(RangeTombstone tombstone) {
    int number = count + 1;
    Node[] all = number < nodes.length ? nodes : Arrays.copyOf(nodes, 2 * number);
    DisjointTombstones tombstones = new DisjointTombstones(List.of(tombstone));
    int pieces = 0;
    for (int back = 1; back < Integer.lowestOneBit(number); back *= 2) {
      Node child = all[number - back];
      tombstones = tombstones.overlay(child.tombstones);
      pieces += tombstones.piecesCutFrom(child.tombstones, child.last.sequence());
    }
    all[number] = new Node(tombstone, tombstones);
    nodes = all;
    count = number;
    return BYTES_PER_NODE
        + tombstone.start().length
        + tombstone.end().length
        + BYTES_PER_REFERENCE * tombstones.list().size()
        + BYTES_PER_PIECE * pieces;
  }

  @Override
  public boolean hasRangeDeletions() {
    return count > 0;
  }

  @Override
  public @Nullable RangeTombstone covering(byte[] key, long sequence) {
    for (int number = countUpTo(sequence); number > 0; number -= Integer.lowestOneBit(number)) {
      RangeTombstone tombstone = nodes[number].tombstones.covering(key);
      if (tombstone != null) {
        return tombstone;
      }
    }
    return null;
  }

  /** Returns the deletions up to {@code sequence} as they were written, without copying them. */
  List<RangeTombstone> upTo(long sequence) {
    int end = countUpTo(sequence) + 1;
    List<Node> written = Arrays.asList(nodes).subList(1, end);
    return new AbstractList<>() {
      @Override
      public RangeTombstone get(int index) {
        return written.get(index).last;
      }

      @Override
      public int size() {
        return written.size();
      }
    };
  }

  private int countUpTo(long sequence) {
    int high = count;
    Node[] all = nodes;
    int low = high == 0 || all[high].last.sequence() <= sequence ? high : 0;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (all[middle].last.sequence() <= sequence) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }
}
