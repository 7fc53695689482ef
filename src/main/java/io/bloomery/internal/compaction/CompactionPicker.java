package io.bloomery.internal.compaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.compaction.Compaction.Reason;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the next merge, from the shape of a tree and the disk's room. A pure function.
 *
 * <p>Tables that a range deletion hides go first, since that costs nothing. Then three rules are
 * asked in turn: {@link Levels} keeps the runs few, {@link Garbage} removes dead entries, and
 * {@link SmallTables} keeps the files few. Every merge that they choose moves entries down, or
 * leaves fewer runs, dead entries or small tables, and none moves an entry up. So a store that
 * takes no writes comes to rest.
 */
public final class CompactionPicker {
  /**
   * A job may read this much for each table of the store, if its first merge reads less. Each job
   * writes a manifest, which lists all tables. With a job for each table, the manifests of a
   * clean-up would grow with the square of their number.
   */
  private static final long JOB_BYTES_PER_TABLE = 64 << 10;

  private final Levels levels;
  private final Garbage garbage;
  private final SmallTables smallTables;

  public CompactionPicker(long memtableBytes, long tableBytes) {
    this.smallTables = new SmallTables(tableBytes);
    this.levels = new Levels(memtableBytes, tableBytes, smallTables);
    this.garbage = new Garbage(memtableBytes, levels);
  }

  /**
   * Returns the merge that takes {@code range} to the last level, if any table overlaps it. A table
   * may reach past the range, and must take along all that lies under it there.
   */
  public static List<Compaction> requested(Shape tree, KeyRange range) {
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
    return inputs.isEmpty()
        ? List.of()
        : List.of(new Compaction(Reason.REQUEST, inputs, Tree.LAST_LEVEL, false));
  }

  /** Returns how many bytes of small merges are worth doing in one job. */
  public static long jobBytes(int tables) {
    return JOB_BYTES_PER_TABLE * tables;
  }

  /**
   * Returns the merges of the next job, which is none if the tree is in shape or nothing fits in
   * {@code roomBytes}. No two of them share a table.
   */
  public List<Compaction> pick(Shape tree, Retention retention, long roomBytes) {
    Compaction first = mostUrgent(tree, retention);
    if (first == null) {
      return List.of();
    }
    if (first.roomNeeded() > Math.max(0, roomBytes)) {
      return withinLevel0(tree, roomBytes);
    }
    List<Compaction> job = new ArrayList<>(List.of(first));
    long left =
        Math.min(roomBytes / 2, jobBytes(Shape.tablesOf(tree.runs()).size())) - first.inputBytes();
    int level = first.inputs().get(0).level();
    if (left > 0 && level > 0 && first.writesTables()) {
      // Merges that start in one level and share no table cannot write overlapping tables.
      Set<Long> taken = first.inputNumbers();
      for (Compaction other : garbage.merges(tree, retention).toList()) {
        if (other.inputs().get(0).level() == level
            && other.inputBytes() <= left
            && Collections.disjoint(taken, other.inputNumbers())) {
          job.add(other);
          taken.addAll(other.inputNumbers());
          left -= other.inputBytes();
        }
      }
    }
    return job;
  }

  /**
   * Returns the most urgent merge whatever room it needs, or null if the tree is in shape. Other
   * merges may have taken tables of level 0 only.
   */
  public @Nullable Compaction mostUrgent(Shape tree, Retention retention) {
    Compaction plan = Garbage.covered(tree, retention);
    if (plan == null) {
      plan = levels.clearDamage(tree);
    }
    if (plan == null) {
      plan = levels.next(tree);
    }
    if (plan == null) {
      plan = garbage.merges(tree, retention).findFirst().orElse(null);
    }
    if (plan == null) {
      plan = garbage.forReaders(tree);
    }
    return plan != null ? plan : smallTables.next(tree);
  }

  /** Returns the merge that keeps level 0 small while no other can take its runs, if one is due. */
  public List<Compaction> withinLevel0(Shape tree, long roomBytes) {
    return Stream.ofNullable(levels.withinLevel0(tree, roomBytes)).toList();
  }

  /** Returns whether the memtable should be flushed for its dead entries, before it is full. */
  public boolean isWorthFlushing(MemtableFacts memtable, Shape tree) {
    return garbage.isWorthFlushing(memtable, tree);
  }

  /** Returns the plan that drops the tables which a range deletion hides, if there are any. */
  public static List<Compaction> covered(Shape tree, Retention retention) {
    return Stream.ofNullable(Garbage.covered(tree, retention)).toList();
  }
}
