package io.bloomery.internal.compaction;

import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.MergingCursor;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Health;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.KeyRange;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A plan to merge some tables, and to put the result in their place.
 *
 * @param inputs the tables to merge, as runs, newest first
 * @param isMove whether the tables can go to the output level as they are, unread
 * @param cutKeys keys at which a new output table must begin
 */
public record Compaction(
    Reason reason, List<Shape.Run> inputs, int outputLevel, boolean isMove, List<byte[]> cutKeys) {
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
     * Readers have lost as much time to dead entries, or to the runs of level 0, as the merge will
     * take.
     */
    WASTED_READS,
    /** Small tables lie side by side. */
    SMALL_TABLES,
    /** The disk has no room for a merge, so one table drops what newer runs hide. */
    NO_ROOM,
    /** A damaged table cannot be merged, so it leaves level 0 unread. */
    DAMAGE,
    /** The user called {@code compact()} or {@code compactRange()}. */
    REQUEST,
    /** The user called {@code rebuildFilters()}. */
    NEW_FILTERS;

    /** Returns the reason as the log shows it. */
    public String words() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  Compaction(Reason reason, List<Shape.Run> inputs, int outputLevel, boolean isMove) {
    this(reason, inputs, outputLevel, isMove, List.of());
  }

  /** Returns the plan that rewrites a stretch of a run where it is. */
  static Compaction inPlace(Reason reason, Shape.Run stretch) {
    return new Compaction(reason, List.of(stretch), stretch.level(), false);
  }

  /** Returns the plan that rewrites one table of {@code tree} where it is. */
  public static Compaction inPlace(Reason reason, Table table, Tree tree) {
    return inPlace(
        reason, new Shape.Run(tree.levelOf(table), List.of(TableFacts.of(table, 0, false))));
  }

  /** Returns false if the inputs are moved or dropped, and so not read. */
  public boolean writesTables() {
    return !isMove && reason != Reason.COVERED;
  }

  public long inputBytes() {
    return inputs.stream().mapToLong(Shape.Run::fileBytes).sum();
  }

  /** Returns the bytes that the output may take. It may be padded more than the inputs were. */
  public long roomNeeded() {
    return writesTables() ? roomFor(inputBytes()) : 0;
  }

  static long roomFor(long inputBytes) {
    return inputBytes + inputBytes / 8;
  }

  Set<Long> inputNumbers() {
    Set<Long> numbers = new HashSet<>();
    Shape.tablesOf(inputs).forEach(table -> numbers.add(table.properties().number()));
    return numbers;
  }

  /** Returns the open tables that this plan names, given the tree that it was made for. */
  public Tree inputsIn(Tree tree) {
    Set<Long> numbers = inputNumbers();
    return tree.only(table -> numbers.contains(table.properties().number()));
  }

  /**
   * Opens the inputs, given the tree that the plan was made for. Reading them throws once the store
   * is closed, so that a close does not wait for a long merge.
   */
  public MergeInput read(Tree tree, Retention retention, Health health) {
    Tree merged = inputsIn(tree);
    Table oldest = merged.run(merged.runCount() - 1).table(0);
    EntryCursor all = entriesOf(merged, KeyRange.all());
    EntryCursor entries =
        () -> {
          health.checkOpen();
          return all.next();
        };
    if (reason == Reason.NO_ROOM) {
      // A damaged table is left out. Then it shadows nothing, which only keeps more.
      Tree newer = tree.newerThan(oldest).only(table -> !table.isDamaged());
      entries =
          new ShadowedVersionFilter(
              entries, entriesOf(newer, KeyRange.from(oldest.smallestKey())), retention);
    }
    List<RangeTombstone> tombstones =
        merged.tables().stream().flatMap(table -> table.deletions().tombstones().stream()).toList();
    return new MergeInput(
        entries, tombstones, tree, retention, tree.olderThan(oldest, outputLevel));
  }

  /** Returns {@code tree} with the plan carried out, given the tables that it read and wrote. */
  public Tree applyTo(Tree tree, List<Table> read, List<Table> written) {
    if (reason == Reason.COVERED) {
      Set<Table> dropped = Set.copyOf(read);
      return tree.only(table -> !dropped.contains(table));
    }
    return tree.withCompacted(read, outputLevel, isMove ? read : written);
  }

  private static EntryCursor entriesOf(Tree tree, KeyRange range) {
    return new MergingCursor(
        tree.runs().stream()
            .<EntryCursor>map(run -> run.cursor(range, BlockObserver.NONE, table -> true))
            .toList(),
        false);
  }
}
