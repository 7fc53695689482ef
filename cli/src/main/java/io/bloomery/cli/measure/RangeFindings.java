package io.bloomery.cli.measure;

import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.FilterMemory;
import io.bloomery.cli.text.Result;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.util.ArrayList;
import java.util.List;

/** What a {@link Comparison} of scans says about range filters. */
final class RangeFindings {
  private final Comparison.RangeFilters filters;
  private final Stats with;

  /** The tables that still had their range filter at the end. */
  private final List<TableStats> kept;

  RangeFindings(Comparison comparison) {
    filters = comparison.rangeFilters();
    with = comparison.with().stats();
    kept = with.tableStats().stream().filter(table -> table.rangeFilterBytes() > 0).toList();
  }

  void addRows(Result result, Columns columns) {
    long keys = kept.stream().mapToLong(TableStats::keys).sum();
    String memory = FilterMemory.ofRanges(result, with.rangeFilterBytes(), keys);
    String tables = result.count("rangeFilters", kept.size(), "table");
    result.put("rangeFiltersBuilt", filters.built()).put("earningScans", filters.earningScans());
    if (!kept.isEmpty()) {
      columns.row("Range filters", memory + ", in " + tables);
    }
    if (filters.built() > 0) {
      columns.row(
          "Range checks",
          "%s, with %s and %s"
              .formatted(
                  Figures.count(with.rangeChecks()),
                  Figures.count(with.rangeRejections(), "rejection"),
                  Figures.count(with.rangeFalsePositives(), "false positive")));
    }
  }

  /** Returns sentences on where the filters came from, and why any table lacked one. */
  List<String> origin() {
    List<String> lines = new ArrayList<>();
    if (filters.built() > 0 && filters.earningScans() > 0) {
      lines.add(
          "The tables earned their range filters in %s before the measured ones."
              .formatted(Figures.count(filters.earningScans(), "scan")));
    } else if (filters.built() > 0) {
      lines.add("This is the steady state: the range filters were built before measuring.");
      lines.add("A running store builds one for a table after many empty scans.");
    }
    if (filters.built() < filters.tables()) {
      lines.add(
          "%s got no range filter: %s."
              .formatted(Figures.count(filters.tables() - filters.built(), "table"), whyNone()));
    }
    if (kept.size() < filters.built()) {
      lines.add(
          "The store dropped %s midway, for rejecting too few ranges."
              .formatted(Figures.count(filters.built() - kept.size(), "range filter")));
    }
    return lines;
  }

  private String whyNone() {
    if (!with.damagedTables().isEmpty()) {
      return "the store has damage; see 'bloomery verify'";
    }
    return filters.earningScans() > 0 && FilterMemory.forGets(with) > 0
        ? "not earned, or no room under the filter policy"
        : "the filter policy leaves no room";
  }
}
