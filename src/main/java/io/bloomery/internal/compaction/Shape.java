package io.bloomery.internal.compaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Tree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * A tree as the picker sees it.
 *
 * @param tables those of all runs, by their smallest key, and then newest first
 */
public record Shape(List<TableFacts> tables, int runCount) {
  /** Runs that follow each other, from the newest of them to the oldest. */
  public record Window(int newest, int oldest) {
    public int runs() {
      return oldest - newest + 1;
    }

    boolean has(TableFacts table) {
      return newest <= table.run() && table.run() <= oldest;
    }
  }

  public Shape {
    tables =
        tables.stream()
            .sorted(
                Comparator.comparing(TableFacts::smallestKey, Bytes::compare)
                    .thenComparing(TableFacts::run))
            .toList();
  }

  /** Describes {@code tree} as if no table hid any part of another. */
  public static Shape of(Tree tree) {
    return of(tree, table -> 0);
  }

  static Shape of(Tree tree, ToDoubleFunction<Table> hiddenShare) {
    List<TableFacts> tables = new ArrayList<>();
    for (int run = 0; run < tree.runCount(); run++) {
      for (Table table : tree.run(run).tables()) {
        tables.add(TableFacts.of(table, run, hiddenShare.applyAsDouble(table)));
      }
    }
    return new Shape(tables, tree.runCount());
  }

  long fileBytes() {
    return TableFacts.sum(tables, TableFacts::fileBytes);
  }

  List<TableFacts> tablesIn(Window window) {
    return tables.stream().filter(window::has).toList();
  }

  /**
   * Cuts a window at every key that none of its tables lies across. The slices are in key order,
   * and each can be merged without the others.
   */
  List<List<TableFacts>> slices(Window window) {
    List<List<TableFacts>> slices = new ArrayList<>();
    byte[] reach = Bytes.EMPTY;
    for (TableFacts table : tables) {
      if (window.has(table)) {
        if (slices.isEmpty() || Bytes.compare(table.smallestKey(), reach) > 0) {
          slices.add(new ArrayList<>());
        }
        slices.get(slices.size() - 1).add(table);
        reach = Bytes.max(reach, table.largestKey());
      }
    }
    return slices;
  }

  /** Returns the first key after all of these tables. */
  static byte[] endOf(List<TableFacts> tables) {
    return Bytes.successor(
        tables.stream().map(TableFacts::largestKey).max(Bytes::compare).orElseThrow());
  }
}
