package io.bloomery.internal.memtable;

import io.bloomery.internal.base.Prefetch;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import org.jspecify.annotations.Nullable;

/**
 * Steps through a {@link BPlusTree} in either direction. It keeps its way down from the root, and
 * so finds the next leaf with no search.
 */
final class TreeCursor implements EntryCursor {
  /** Which child of a branch leads to the leaf, and the same for the branches above. */
  private record Way(Branch branch, int index, @Nullable Way above) {}

  private final Arena arena;
  private final int step;
  private final Entry window = new Entry();

  private @Nullable Way way;
  private long[] leaf;
  private long order;

  /** Of the next entry. It lies outside the leaf when that has no more. */
  private int rank;

  /** Starts at {@code target}, or at the near end for null. */
  TreeCursor(Arena arena, Object root, @Nullable Target target, boolean reversed) {
    this.arena = arena;
    this.step = reversed ? -1 : 1;
    this.leaf = descend(root, target);
  }

  private long[] descend(Object top, @Nullable Target target) {
    Object node = top;
    while (node instanceof Branch branch) {
      int index = target != null ? branch.indexFor(target) : step > 0 ? 0 : branch.size() - 1;
      way = new Way(branch, index, way);
      node = branch.child(index);
    }
    long[] found = (long[]) node;
    order = Leaf.order(found);
    int before =
        target != null ? Leaf.rank(found, order, target) : step > 0 ? 0 : Leaf.count(order);
    rank = step > 0 ? before : before - 1;
    return found;
  }

  @Override
  public @Nullable Entry next() {
    if ((rank < 0 || rank >= Leaf.count(order)) && !enterNextLeaf()) {
      return null;
    }
    long address = Leaf.address(leaf, order, rank);
    rank += step;
    return arena.load(address, window);
  }

  private boolean enterNextLeaf() {
    for (Way at = way; at != null; at = at.above) {
      int index = at.index + step;
      if (index >= 0 && index < at.branch.size()) {
        way = new Way(at.branch, index, at.above);
        leaf = descend(at.branch.child(index), null);
        prefetchEntries();
        return true;
      }
    }
    return false;
  }

  /** Entries lie in the order of their arrival, so each would wait for memory in its turn. */
  private void prefetchEntries() {
    long sum = 0;
    for (int each = 0; each < Leaf.count(order); each++) {
      sum += arena.touch(Leaf.address(leaf, order, each));
    }
    Prefetch.keep(sum);
  }
}
