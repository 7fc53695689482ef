package io.bloomery.internal.compaction;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.MergingCursor;
import io.bloomery.internal.entry.Span;
import io.bloomery.internal.sstable.BlockObserver;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.tree.Tree;
import io.bloomery.options.KeyRange;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;

/**
 * A plan to replace some tables with one merged stretch of a run.
 *
 * @param inputs the tables to merge, as runs, newest first
 * @param isMove whether the tables can go to the output level as they are, unread
 * @param keptApart tables whose span is to share no output table with the keys around it
 */
public record Compaction(
    Reason reason,
    List<Shape.Run> inputs,
    int outputLevel,
    boolean isMove,
    List<TableFacts> keptApart) {
  /** Why a merge was chosen. */
  public enum Reason {
    /** A level is over its target, and gives tables to the next. */
    FULL_LEVEL,
    /** Level 0 has too many runs, and the level below is busy or much larger. */
    CROWDED_LEVEL_0,
    /** Deletions hide a good share of what lies under them. */
    DELETIONS,
    /** A range deletion hides all of these tables, which are dropped unread. */
    COVERED,
    /** A good share of a table has expired. */
    EXPIRY,
    /** A good share of a table was kept for snapshots that have been closed. */
    CLOSED_SNAPSHOTS,
    /**
     * Readers have spent as much time on dead entries, or on the runs of level 0, as the merge will
     * take.
     */
    COMPLAINTS,
    /** Small tables lie side by side. */
    SMALL_TABLES,
    /** The disk has no room for a merge, so one table drops what newer runs hide. */
    NO_ROOM,
    /** A damaged table cannot be merged, so it leaves level 0 unread. */
    DAMAGE,
    /** The user called {@code compact()} or {@code compactRange()}. */
    REQUEST
  }

  Compaction(Reason reason, List<Shape.Run> inputs, int outputLevel, boolean isMove) {
    this(reason, inputs, outputLevel, isMove, List.of());
  }

  /** Returns what numbers the stretches of the output. No table may have entries of two. */
  public ToIntFunction<Entry> stretches() {
    if (keptApart.isEmpty()) {
      return entry -> 0;
    }
    byte[] smallest = Shape.smallestKey(keptApart);
    byte[] largest = Shape.largestKey(keptApart);
    return entry -> entry.compareKey(smallest) < 0 ? -1 : entry.compareKey(largest) > 0 ? 1 : 0;
  }

  /** Returns the plan that rewrites a stretch of a run where it is. */
  static Compaction inPlace(Reason reason, Shape.Run stretch) {
    return new Compaction(reason, List.of(stretch), stretch.level(), false);
  }

  /** Returns the plan that needs no more room than what stays of one table. */
  public static Compaction shrinking(Table table, int level) {
    return inPlace(Reason.NO_ROOM, new Shape.Run(level, List.of(TableFacts.of(table, 0, false))));
  }

  /**
   * Returns the bytes that the output may take, which is those of the inputs unless they are moved
   * or dropped.
   */
  public long roomNeeded() {
    return isMove || reason == Reason.COVERED
        ? 0
        : inputs.stream().mapToLong(Shape.Run::fileBytes).sum();
  }

  /** Returns the open tables that this plan names, given the tree that it was made for. */
  public Tree inputsIn(Tree tree) {
    Set<Long> numbers = new HashSet<>();
    Shape.tablesOf(inputs).forEach(table -> numbers.add(table.properties().number()));
    return tree.only(table -> numbers.contains(table.properties().number()));
  }

  /** Returns the output, given the tree that the plan was made for. */
  public Survivors survivors(Tree tree, Retention retention) {
    Tree merged = inputsIn(tree);
    Table oldest = merged.run(merged.runCount() - 1).table(0);
    EntryCursor entries = entriesOf(merged, KeyRange.all());
    if (reason == Reason.NO_ROOM) {
      EntryCursor newer = entriesOf(tree.newerThan(oldest), KeyRange.from(oldest.smallestKey()));
      entries = new UnhiddenCursor(entries, newer, retention);
    }
    if (tree.hasRangeDeletions()) {
      entries = Survivors.uncovered(entries, tree, retention);
    }
    Tree older = tree.olderThan(oldest, outputLevel);
    List<Span> spans =
        merged.tables().stream().flatMap(table -> table.deletions().spans().stream()).toList();
    return new Survivors(
        new PruningCursor(entries, retention, older::mayContain),
        Survivors.needed(spans, retention, older::overlaps));
  }

  private static EntryCursor entriesOf(Tree tree, KeyRange range) {
    return new MergingCursor(
        tree.runs().stream()
            .<EntryCursor>map(run -> run.cursor(range, BlockObserver.NONE, table -> true))
            .toList(),
        false);
  }
}
