package io.bloomery.internal.compaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tree, or a part of one, as the picker sees it.
 *
 * @param runs newest first
 */
public record Shape(List<Run> runs) {
  /** A sorted run, or a stretch of one, with its tables in key order. */
  public record Run(int level, List<TableFacts> tables) {
    long fileBytes() {
      return TableFacts.sum(tables, TableFacts::fileBytes);
    }

    boolean isFree() {
      return tables.stream().allMatch(TableFacts::isFree);
    }

    /** Returns the stretch that has only {@code table}. */
    Run only(TableFacts table) {
      return new Run(level, List.of(table));
    }

    /** Returns the stretch that lies within the key range of {@code others}. It may be empty. */
    Run overlapping(List<TableFacts> others) {
      return overlapping(smallestKey(others), Bytes.successor(largestKey(others)));
    }

    /**
     * Returns the stretch that overlaps the keys from {@code smallest} up to {@code until}, or to
     * the end for null.
     */
    Run overlapping(byte[] smallest, byte @Nullable [] until) {
      int from = first(table -> Bytes.compare(table.largestKey(), smallest) >= 0);
      int to = first(table -> until != null && Bytes.compare(table.smallestKey(), until) >= 0);
      return new Run(level, tables.subList(from, to));
    }

    /** A binary search: {@code test} must fail for the tables before some place, and pass after. */
    private int first(Predicate<TableFacts> test) {
      int low = 0;
      int high = tables.size();
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (test.test(tables.get(middle))) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      return low;
    }
  }

  /** Describes {@code tree} as if no merge were running. */
  public static Shape of(Tree tree) {
    return of(tree, table -> false);
  }

  /** Describes {@code tree}, given which tables are the inputs of running merges. */
  public static Shape of(Tree tree, Predicate<Table> isTaken) {
    List<Run> runs = new ArrayList<>();
    for (SortedRun run : tree.runs()) {
      Stream<TableFacts> tables =
          run.tables().stream()
              .map(table -> TableFacts.of(table, tree.entriesHiddenBy(table), isTaken.test(table)));
      runs.add(new Run(run.level(), tables.toList()));
    }
    return new Shape(runs);
  }

  static List<TableFacts> tablesOf(List<Run> runs) {
    return runs.stream().flatMap(run -> run.tables.stream()).toList();
  }

  static byte[] smallestKey(List<TableFacts> tables) {
    return tables.stream().map(TableFacts::smallestKey).min(Bytes::compare).orElseThrow();
  }

  static byte[] largestKey(List<TableFacts> tables) {
    return tables.stream().map(TableFacts::largestKey).max(Bytes::compare).orElseThrow();
  }

  List<Run> runsAt(int level) {
    return runs.stream().filter(run -> run.level == level).toList();
  }

  /** Returns the runs of level 0 that are newer than any that is taken or damaged. */
  List<Run> newestFreeRuns() {
    return runsAt(0).stream().takeWhile(Run::isFree).toList();
  }

  /** Returns the runs of level 0 that are older than any that is taken or damaged. */
  List<Run> oldestFreeRuns() {
    List<Run> level0 = runsAt(0);
    int from = level0.size();
    while (from > 0 && level0.get(from - 1).isFree()) {
      from--;
    }
    return level0.subList(from, level0.size());
  }

  /** Returns the tables of all deeper levels that lie within the key range of {@code upper}. */
  List<TableFacts> tablesUnder(List<Run> upper) {
    List<TableFacts> tables = tablesOf(upper);
    int level = upper.get(0).level;
    return tablesOf(
        runs.stream()
            .filter(run -> run.level > level)
            .map(run -> run.overlapping(tables))
            .toList());
  }

  /** Returns the one run of a level below 0, which has no table if the level is empty. */
  Run level(int level) {
    return runsAt(level).stream().findFirst().orElse(new Run(level, List.of()));
  }
}
