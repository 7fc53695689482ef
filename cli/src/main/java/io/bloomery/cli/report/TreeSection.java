package io.bloomery.cli.report;

import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.inspect.TreeLayout;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.FilterMemory;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.stats.FilterKind;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.util.List;
import java.util.Locale;

/** The sorted runs as a picture, and each table's filter. */
final class TreeSection {
  private static final int MAX_RUNS = 40;
  private static final int MAX_BOXES_PER_RUN = 100;
  private static final int MAX_TABLES = 500;
  private static final int LABEL_CHARACTERS = 32;

  private TreeSection() {}

  static void write(Html page, Inspection store, Survey survey) {
    Stats stats = store.stats();
    page.add("<section id=\"tree\"><h2>The tree</h2>");
    page.add(
        "<p>{} in {}, newest first. A table is a sorted file, and a run is tables that do not overlap. Keys go from left to right, and a lookup asks the one table of each run that covers its key.</p>",
        Figures.count(stats.tables(), "table"),
        Figures.count(stats.sortedRuns(), "sorted run"));
    TreeLayout layout = new TreeLayout(store);
    layout.runs().stream().limit(MAX_RUNS).forEach(run -> run(page, layout, run));
    noteOmitted(page, layout.runs().size() - MAX_RUNS, "older run");
    if (stats.tableStats().stream().anyMatch(TreeSection::lacksFilter)) {
      page.add("<p class=\"note\">Tables in orange have no filter loaded.</p>");
    }
    if (stats.tablesWith(FilterKind.RIBBON) > 0) {
      page.add(
          "<p class=\"note\">A Ribbon filter does a Bloom filter's job in less memory. It is made of columns, each of one bit a key, and each column halves the false positives. The store has one memory budget, and loads more columns for the tables where they save the most reads.</p>");
    }
    long rangeDeletions = store.rangeDeletions().count();
    if (rangeDeletions > 0) {
      page.add(
          "<p class=\"note\">The store has {}. Keys under one are absent, but a table still counts its own until a merge drops them.</p>",
          Figures.count(rangeDeletions, "range deletion"));
    }
    PrefixRule rule = store.prefixRule();
    if (!rule.equals(PrefixRule.NONE)) {
      page.add(
          "<p class=\"note\">Prefix rule: {}. Each prefix in a filter costs as much as a key.</p>",
          PrefixRules.describe(rule));
    }

    page.startTable(
        "Tables", "Table", "Run", "Keys", "Filter", "Bits/key", "Predicted", "Measured", "Checks");
    stats.tableStats().stream()
        .limit(MAX_TABLES)
        .forEach(table -> row(page, table, survey.tallyOf(table)));
    page.endTable();
    noteOmitted(page, stats.tables() - MAX_TABLES, "more table");
    page.add(
        "<p class=\"note\">Predicted and measured are false-positive rates. A rate from few checks is rough.</p></section>");
  }

  private static void run(Html page, TreeLayout layout, List<TableStats> run) {
    page.add(
        "<div class=\"bar\"><span>Run {}, level {}</span><b>{}</b><div class=\"track run\">",
        run.get(0).run(),
        run.get(0).level(),
        TreeLayout.summary(run));
    int tablesPerBox = (run.size() + MAX_BOXES_PER_RUN - 1) / MAX_BOXES_PER_RUN;
    for (int i = 0; i < run.size(); i += tablesPerBox) {
      List<TableStats> box = run.subList(i, Math.min(run.size(), i + tablesPerBox));
      double start = layout.start(box.get(0));
      page.add(
          "<i class=\"{}\" style=\"left:{}%;width:{}%\" title=\"{}\"></i>",
          box.stream().noneMatch(TreeSection::lacksFilter) ? "found" : "costly",
          100 * start,
          100 * (layout.end(box.get(box.size() - 1)) - start),
          box.get(0).fileName());
    }
    page.add(
        "</div><code>{}</code><code>{}</code></div>",
        Escaping.briefKey(run.get(0).smallestKey(), LABEL_CHARACTERS),
        Escaping.briefKey(run.get(run.size() - 1).largestKey(), LABEL_CHARACTERS));
  }

  /** A table of range deletions alone has no block, and so no use for a filter. */
  private static boolean lacksFilter(TableStats table) {
    return FilterMemory.forGets(table) == 0 && table.blocks() > 0;
  }

  private static void row(Html page, TableStats table, Survey.Tally tally) {
    page.add(
        "<tr><th scope=\"row\" title=\"{} to {}\">{}</th><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>",
        Escaping.briefKey(table.smallestKey()),
        Escaping.briefKey(table.largestKey()),
        table.fileName(),
        table.run(),
        Figures.count(table.keys()),
        table.filterKind().name().toLowerCase(Locale.ROOT),
        table.keys() == 0 ? "–" : Figures.decimal(table.bitsPerKey(), 1),
        table.keys() == 0 ? "–" : Figures.percent(table.predictedFalsePositiveRate()),
        tally.checks == 0
            ? "not asked"
            : Figures.percent((double) tally.falsePositives / tally.checks),
        Figures.count(tally.checks));
  }

  private static void noteOmitted(Html page, long count, String what) {
    if (count > 0) {
      page.add("<p class=\"note\">{} not shown.</p>", Figures.count(count, what));
    }
  }
}
