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
import java.util.stream.IntStream;
import java.util.stream.Stream;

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
        "<p>{} in {}, newest first. Keys go from left to right, with each run's first and last beneath it. A lookup asks the one table of each run that covers its key.</p>",
        Figures.count(stats.tables(), "table"),
        Figures.count(stats.sortedRuns(), "sorted run"));
    TreeLayout layout = new TreeLayout(store);
    runs(page, store, layout);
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
        "Tables",
        "Table",
        "Run",
        "Keys",
        "Filter",
        "Bits/key",
        "Asked",
        "Lacked the key",
        "Predicted",
        "Measured");
    stats.tableStats().stream()
        .limit(MAX_TABLES)
        .forEach(table -> row(page, table, survey.tallyOf(table)));
    page.endTable();
    noteOmitted(page, stats.tables() - MAX_TABLES, "more table");
    page.add(
        "<p class=\"note\">A filter can be wrong only when it is asked about a key that its table lacks. Predicted and measured are the share of those for which it says “maybe”. A rate from few checks is rough.</p></section>");
  }

  private static void runs(Html page, Inspection store, TreeLayout layout) {
    List<List<TableStats>> runs = layout.runs().stream().limit(MAX_RUNS).toList();
    List<String> labels = runs.stream().flatMap(TreeSection::endsOf).toList();
    boolean hasDeadKeys = false;
    for (List<TableStats> run : runs) {
      String dead = DeadKeys.of(store, run);
      hasDeadKeys |= !dead.isEmpty();
      page.add(
          "<div class=\"bar\"><span>Run {}</span><b>{}{}</b>",
          run.get(0).run(),
          TreeLayout.summary(run),
          dead.isEmpty() ? "" : "; of its keys, " + dead);
      boxes(page, layout, run);
      ends(page, layout, run, labels);
      page.add("</div>");
    }
    page.add("<p class=\"legend\">");
    runs.stream()
        .flatMap(run -> boxesOf(run).stream())
        .map(TreeSection::toneOf)
        .distinct()
        .forEach(
            tone ->
                page.legend(
                    tone, tone == Tone.COSTLY ? "A table with no filter loaded" : "A table"));
    page.add("</p>");
    noteOmitted(page, layout.runs().size() - MAX_RUNS, "older run");
    if (hasDeadKeys) {
      page.add(
          "<p class=\"note\">Deleted and expired keys are absent, but a table counts them, and its filter holds them, until a merge drops them.</p>");
    }
  }

  private static void boxes(Html page, TreeLayout layout, List<TableStats> run) {
    page.add("<div class=\"track run\">");
    for (List<TableStats> box : boxesOf(run)) {
      TableStats first = box.get(0);
      page.box(
          toneOf(box), layout.start(first), layout.end(box.get(box.size() - 1)), first.fileName());
    }
    page.add("</div>");
  }

  /** Tables share a box if a run has too many. */
  private static List<List<TableStats>> boxesOf(List<TableStats> run) {
    int each = (run.size() + MAX_BOXES_PER_RUN - 1) / MAX_BOXES_PER_RUN;
    return IntStream.iterate(0, i -> i < run.size(), i -> i + each)
        .mapToObj(i -> run.subList(i, Math.min(run.size(), i + each)))
        .toList();
  }

  private static Tone toneOf(List<TableStats> box) {
    return box.stream().anyMatch(TreeSection::lacksFilter) ? Tone.COSTLY : Tone.QUIET;
  }

  private static void ends(
      Html page, TreeLayout layout, List<TableStats> run, List<String> labels) {
    List<String> ends = endsOf(run).toList();
    double[] indents = {layout.start(run.get(0)), 1 - layout.end(run.get(run.size() - 1))};
    page.add("<div class=\"ends\">");
    for (int i = 0; i < indents.length; i++) {
      String label = Escaping.shortenedAmong(ends.get(i), labels, LABEL_CHARACTERS);
      page.add(
          "<code style=\"--indent:{}%;--length:{}ch\">{}</code>",
          100 * indents[i], label.length() + 0.1, label);
    }
    page.add("</div>");
  }

  private static Stream<String> endsOf(List<TableStats> run) {
    return Stream.of(run.get(0).smallestKey(), run.get(run.size() - 1).largestKey())
        .map(Escaping::key);
  }

  /** A table of range deletions alone has no block, and so no use for a filter. */
  private static boolean lacksFilter(TableStats table) {
    return FilterMemory.forGets(table) == 0 && table.blocks() > 0;
  }

  private static void row(Html page, TableStats table, Survey.Tally tally) {
    List<String> ends = endsOf(List.of(table)).toList();
    page.add(
        "<tr><th scope=\"row\" title=\"{} to {}\">{}</th><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>",
        Escaping.shortenedAmong(ends.get(0), ends, Escaping.BRIEF_CHARACTERS),
        Escaping.shortenedAmong(ends.get(1), ends, Escaping.BRIEF_CHARACTERS),
        table.fileName(),
        table.run(),
        Figures.count(table.keys()),
        table.filterKind().name().toLowerCase(Locale.ROOT),
        table.keys() == 0 ? "–" : Figures.decimal(table.bitsPerKey(), 1),
        Figures.count(tally.checks),
        Figures.count(tally.misses),
        table.keys() == 0 ? "–" : Figures.percent(table.predictedFalsePositiveRate()),
        tally.misses == 0
            ? "not measured"
            : Figures.percent((double) tally.falsePositives / tally.misses));
  }

  private static void noteOmitted(Html page, long count, String what) {
    if (count > 0) {
      page.add("<p class=\"note\">{} not shown.</p>", Figures.count(count, what));
    }
  }
}
