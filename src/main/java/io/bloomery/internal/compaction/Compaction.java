package io.bloomery.internal.compaction;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.compaction.Shape.Window;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.MergingCursor;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.ValueSample;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A plan to merge some tables, and to put the result into the oldest run of a window.
 *
 * @param inputs tables of that window
 * @param cutKeys keys at which a new output table must begin
 * @param weighing what the rule made of it, or null if the rule was not asked
 */
public record Compaction(
    Reason reason,
    Window window,
    List<TableFacts> inputs,
    List<byte[]> cutKeys,
    MergeRule.@Nullable Weighing weighing) {

  Compaction(Reason reason, Window window, List<TableFacts> inputs) {
    this(reason, window, inputs, List.of(), null);
  }

  /** Why a merge was chosen. Of the first four, it is the largest part of the gain. */
  public enum Reason {
    /** Entries are deleted, overwritten or expired, or were kept for snapshots that have closed. */
    GARBAGE,
    /** Readers have lost time to dead entries, or to the number of runs. */
    READERS,
    /** Small tables have gathered, or the runs have reached their bound. */
    MANY_RUNS,
    /** The writers have paused. */
    REST,
    /** The tables overlap nothing in their window, and change their run unread. */
    MOVE,
    /** A range deletion hides all of these tables, which are dropped unread. */
    COVERED,
    /** The disk has no room for a merge, so one table drops what newer runs hide. */
    NO_ROOM,
    /** The user called {@code compact()} or {@code compactRange()}. */
    REQUEST,
    /** The user called {@code rebuildFilters()}. */
    NEW_FILTERS;

    /** Returns the reason as the log shows it. */
    public String words() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /** Returns the plan that rewrites one table of {@code tree} where it is. */
  public static Compaction inPlace(Reason reason, Table table, Tree tree) {
    int run = tree.runOf(table);
    return new Compaction(reason, new Window(run, run), List.of(TableFacts.of(table, run, 0)));
  }

  Compaction cutAt(List<byte[]> keys) {
    return new Compaction(reason, window, inputs, keys, weighing);
  }

  /** Returns false if the inputs are moved or dropped, and so not read. */
  public boolean writesTables() {
    return reason != Reason.MOVE && reason != Reason.COVERED;
  }

  public long inputBytes() {
    return TableFacts.sum(inputs, TableFacts::fileBytes);
  }

  /** Returns the bytes that the output may take. It may be padded more than the inputs were. */
  public long roomNeeded() {
    return writesTables() ? inputBytes() + inputBytes() / 8 : 0;
  }

  public static long roomFor(List<Compaction> job) {
    return job.stream().mapToLong(Compaction::roomNeeded).sum();
  }

  boolean canRunIn(long roomBytes) {
    return !writesTables()
        || (roomNeeded() <= roomBytes && inputs.stream().noneMatch(TableFacts::isDamaged));
  }

  /** Returns the open tables that this plan names, given the tree that it was made for. */
  public Tree inputsIn(Tree tree) {
    Set<Long> numbers = new HashSet<>();
    inputs.forEach(table -> numbers.add(table.properties().number()));
    return tree.only(table -> numbers.contains(table.properties().number()));
  }

  /**
   * Opens a piece of the inputs, given the tree that the plan was made for. Each step first runs
   * {@code beforeStep}, which may throw, so that a close need not wait for a long merge.
   */
  public MergeInput read(Tree tree, KeyRange piece, Retention retention, Runnable beforeStep) {
    Tree merged = inputsIn(tree);
    byte[] until = piece.upperBound();
    int prefixLength =
        Bytes.sharedLength(
            inputs.stream().map(TableFacts::smallestKey).min(Bytes::compare).orElseThrow(),
            Shape.endOf(inputs));
    boolean mayBeHidden =
        reason == Reason.NO_ROOM || inputs.stream().anyMatch(table -> table.hiddenShare() > 0);
    BiFunction<KeyRange, BlockObserver, EntryCursor> reader =
        (range, observer) -> {
          EntryCursor all =
              Preview.before(range.upperBound(), cursorOver(merged, range, observer, prefixLength));
          EntryCursor entries =
              () -> {
                beforeStep.run();
                return all.next();
              };
          return mayBeHidden && window.newest() > 0
              ? new NewerVersions(tree.runs().subList(0, window.newest())).notIn(entries, retention)
              : entries;
        };
    List<RangeTombstone> tombstones = new ArrayList<>();
    for (Table table : merged.tables()) {
      table.deletions().forEachWithin(piece.lowerBound(), until, tombstones::add);
    }
    return new MergeInput(
        reader.apply(piece, BlockObserver.MERGE),
        tombstones,
        tree,
        retention,
        tree.olderThan(window.oldest()),
        () -> preview(merged, piece, range -> reader.apply(range, BlockObserver.NONE)));
  }

  private static EntryCursor cursorOver(
      Tree merged, KeyRange range, BlockObserver observer, int prefixLength) {
    return new MergingCursor(
        merged.runs().stream()
            .<EntryCursor>map(run -> run.cursor(range, observer, any -> true))
            .toList(),
        false,
        prefixLength);
  }

  /**
   * A merge keeps the dictionary of most of its input, so that it can copy those values packed. But
   * a user who asks for one wants deleted rows gone, and an old dictionary may have some of them.
   */
  private Preview preview(Tree merged, KeyRange piece, Function<KeyRange, EntryCursor> reader) {
    byte[] from = piece.lowerBound();
    byte[] until = piece.upperBound();
    List<Table> tables =
        merged.runs().stream().flatMap(run -> run.overlapping(from, until).stream()).toList();
    Map<Dictionary, Long> bytesByDictionary =
        tables.stream()
            .collect(
                groupingBy(Table::dictionary, LinkedHashMap::new, summingLong(Table::rawBytes)));
    Dictionary commonest =
        bytesByDictionary.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElse(Dictionary.NONE);
    boolean isSettled = bytesByDictionary.size() == 1 && stillServes(commonest, tables);
    return new Preview(
        piece,
        isSettled ? List.of() : Subcompactions.stretchesOf(tables, piece, merged.runCount()),
        reader,
        reason == Reason.REQUEST ? Dictionary.NONE : commonest,
        isSettled);
  }

  /**
   * Each input was sampled when it was written, and a large one is not asked again. But a
   * dictionary may no longer repay its size once garbage has gone, so only a merge that joins keeps
   * it unseen.
   */
  private boolean stillServes(Dictionary ofAll, List<Table> tables) {
    long largest = tables.stream().mapToLong(Table::rawBytes).max().orElse(0);
    if (ofAll.size() == 0) {
      return reason != Reason.REQUEST && largest >= 2 * ValueSample.BYTES;
    }
    return (reason == Reason.MANY_RUNS || reason == Reason.REST)
        && largest >= ValueSample.FULL_TABLE_BYTES;
  }
}
