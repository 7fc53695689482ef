package io.bloomery.benchmarks.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes results as Markdown. */
public final class Page {
  private static final String OPENING =
      """
      # Benchmark results

      `benchmarks/run` writes this page from [results.json](results.json), and `docs/benchmarks.md` has the method.
      A figure with a range is the median of its samples, with the least and the greatest. Lower is better unless
      a table says otherwise, so RocksDB wins where "RocksDB ÷ Bloomery" is below 1. A hit is a get that finds
      its key, and a miss is one that does not.
      """;

  private Page() {}

  /** Takes the sections by name, in the order in which they are shown. */
  static String of(Map<String, SectionResult> sections) {
    StringBuilder page = new StringBuilder(OPENING);
    List<String> usual = Conditions.usualPlatform(List.copyOf(sections.values()));
    page.append("\nUnless a section names something else, it ran on: ")
        .append(String.join(". ", usual))
        .append(".\n");
    for (Map.Entry<String, SectionResult> named : sections.entrySet()) {
      SectionResult section = named.getValue();
      page.append("\n## ").append(section.title()).append("\n\n");
      if (section.quick()) {
        page.append(
            "**A quick run:** its stores are small and its timings short, so do not quote it.\n\n");
      }
      page.append(Conditions.of(section).apartFrom(usual))
          .append("Section `")
          .append(named.getKey())
          .append("` took ")
          .append(section.seconds())
          .append(" s.\n");
      section.tables().forEach(table -> page.append(table(table)));
    }
    return page.toString();
  }

  /** Returns one table, with its title, its note and a link to any chart. */
  public static String table(Table table) {
    String text = tableWithoutChart(table);
    return table.chart() == Table.Chart.NONE
        ? text
        : text + "\n![" + table.title() + "](" + table.id() + ".svg)\n";
  }

  /** Returns one table, with its title and note. */
  public static String tableWithoutChart(Table table) {
    List<Table.Ratio> ratios =
        table.ratios().stream()
            .filter(ratio -> table.columns().containsAll(List.of(ratio.over(), ratio.under())))
            .toList();
    List<String> headings = new ArrayList<>(table.columns());
    ratios.forEach(ratio -> headings.add(ratio.over() + " ÷ " + ratio.under()));
    StringBuilder text = new StringBuilder("\n### " + table.title() + "\n\n");
    if (!table.note().isEmpty()) {
      text.append(table.note()).append("\n\n");
    }
    text.append(line(table.rowHeading(), headings))
        .append("|---|")
        .append("--:|".repeat(headings.size()))
        .append('\n');
    for (String row : table.rows()) {
      List<String> cells = new ArrayList<>();
      table
          .columns()
          .forEach(column -> cells.add(table.get(row, column).map(Page::cell).orElse("")));
      ratios.forEach(ratio -> cells.add(ratio(table, row, ratio)));
      text.append(line(row, cells));
    }

    return text.toString();
  }

  private static String line(String first, List<String> rest) {
    return "| " + first + " | " + String.join(" | ", rest) + " |\n";
  }

  private static String cell(Measure measure) {
    String median = Measure.text(measure.median());
    String least = Measure.text(measure.min());
    String greatest = Measure.text(measure.max());
    return least.equals(greatest) ? median : median + " (" + least + "–" + greatest + ")";
  }

  private static String ratio(Table table, String row, Table.Ratio ratio) {
    return table
        .get(row, ratio.under())
        .filter(under -> under.median() > 0)
        .flatMap(under -> table.get(row, ratio.over()).map(over -> over.median() / under.median()))
        .map(quotient -> "**" + Measure.text(quotient) + "**")
        .orElse("");
  }
}
