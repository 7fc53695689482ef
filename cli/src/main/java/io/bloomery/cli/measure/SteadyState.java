package io.bloomery.cli.measure;

import io.bloomery.Store;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.scratch.WorkOnCue;
import io.bloomery.internal.engine.ToolDoor;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.KeyRange;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Gives a store that was just opened the range filters of one that has long been scanned. Each
 * table gets one chance, so a filter that the store drops as useless stays away.
 */
final class SteadyState {
  private final Store store;
  private final Question question;
  private final Tree tree;
  private final Set<Table> reached = new HashSet<>();
  private int filters;
  private long earningScans;

  SteadyState(Store store, Question question) {
    this.store = store;
    this.question = question;
    this.tree = ToolDoor.viewOf(store).tree();
  }

  /** Scans as an application would, until every table has earned its filter or the rows end. */
  void earn(List<Row> rows, WorkOnCue work) {
    reached.addAll(tree.tables());
    for (int i = 0; i < rows.size() && filters < reached.size(); i++) {
      question.ask(store, rows.get(i));
      work.catchUp();
      earningScans++;
      filters = (int) reached.stream().filter(SteadyState::hasFilter).count();
    }
  }

  /** Builds the filters of the tables that these scans reach, for up to so many tables. */
  void buildFor(List<Row> rows, int maxTables) {
    for (Row row : question.isScan() ? rows : List.<Row>of()) {
      for (Table table : tablesThatCouldReject(question.rangeOf(row))) {
        if (reached.size() < maxTables && reached.add(table)) {
          build(table);
        }
      }
    }
  }

  private List<Table> tablesThatCouldReject(KeyRange range) {
    return tree.runs().stream()
        .flatMap(run -> run.overlapping(range.lowerBound(), range.upperBound()).stream())
        .filter(table -> range.upperBound() != null && table.properties().keys() > 0)
        .toList();
  }

  private void build(Table table) {
    ToolDoor.buildRangeFilter(store, table);
    // Scans ask a filter only after its table has met an empty range, as one that earned it has.
    table.rangeFilter().fetchedInVain();
    filters += hasFilter(table) ? 1 : 0;
  }

  private static boolean hasFilter(Table table) {
    return table.rangeFilter().filter() != null;
  }

  Comparison.RangeFilters summary() {
    return new Comparison.RangeFilters(reached.size(), filters, earningScans);
  }
}
