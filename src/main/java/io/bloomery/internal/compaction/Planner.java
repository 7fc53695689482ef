package io.bloomery.internal.compaction;

import io.bloomery.internal.bytes.Bytes;
import io.bloomery.internal.compaction.Compaction.Reason;
import io.bloomery.internal.tree.Tree;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the next merge, from the shape of a tree alone. It changes nothing.
 *
 * <p>Tables that a range deletion hides go first, since that costs nothing. Then three rules are
 * asked in turn: {@link Levels} keeps the runs few, {@link Garbage} removes dead entries, and
 * {@link SmallTables} keeps the files few. Every merge that they choose moves entries down, or
 * leaves fewer runs, dead entries or small tables, and none moves an entry up. So a store that
 * takes no writes comes to rest.
 */
public final class Planner {
  private final Levels levels;
  private final Garbage garbage;
  private final SmallTables smallTables;

  public Planner(long memtableBytes, long tableBytes) {
    this.smallTables = new SmallTables(tableBytes);
    this.levels = new Levels(memtableBytes, tableBytes, smallTables);
    this.garbage = new Garbage(memtableBytes, levels);
  }

  /**
   * Returns the merge that takes {@code range} to the last level, or null if no table overlaps it.
   * A table may reach past the range, and must take along all that lies under it there.
   */
  public static @Nullable Compaction requested(Shape tree, KeyRange range) {
    byte[] from = range.lowerBound();
    byte[] until = range.upperBound();
    List<Shape.Run> inputs = new ArrayList<>();
    for (Shape.Run run : Arrays.equals(from, until) ? List.<Shape.Run>of() : tree.runs()) {
      Shape.Run stretch = run.overlapping(from, until);
      if (!stretch.tables().isEmpty()) {
        inputs.add(stretch);
        from = Bytes.min(from, Shape.smallestKey(stretch.tables()));
        until =
            until == null
                ? null
                : Bytes.max(until, Bytes.successor(Shape.largestKey(stretch.tables())));
      }
    }
    return inputs.isEmpty() ? null : new Compaction(Reason.REQUEST, inputs, Tree.LAST_LEVEL, false);
  }

  /**
   * Returns the most urgent merge, or null if the tree is in shape. Only tables of level 0 may be
   * taken.
   */
  public @Nullable Compaction next(Shape tree, Retention retention) {
    Compaction plan = Garbage.covered(tree, retention);
    if (plan == null) {
      plan = levels.clearDamage(tree);
    }
    if (plan == null) {
      plan = levels.next(tree);
    }
    if (plan == null) {
      plan = garbage.next(tree, retention);
    }
    if (plan == null) {
      plan = garbage.forReaders(tree);
    }
    return plan != null ? plan : smallTables.next(tree);
  }

  /** Returns the merge within level 0 that is due while another merge runs, or null. */
  public @Nullable Compaction alongside(Shape tree) {
    return levels.alongside(tree);
  }

  /** Returns whether the memtable should be flushed for its dead entries, before it is full. */
  public boolean isWorthFlushing(MemtableFacts memtable, Shape tree) {
    return garbage.isWorthFlushing(memtable, tree);
  }

  /** Returns the plan that drops tables which a range deletion hides, or null. */
  public static @Nullable Compaction covered(Shape tree, Retention retention) {
    return Garbage.covered(tree, retention);
  }
}
