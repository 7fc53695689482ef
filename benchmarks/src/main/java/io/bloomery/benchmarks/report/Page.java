package io.bloomery.benchmarks.report;

import java.util.ArrayList;
import java.util.List;

/** Writes results as Markdown. */
public final class Page {
  private static final String OPENING =
      """
      # Benchmark results

      `benchmarks/run` writes this page from [results.json](results.json). Where a range follows a figure,
      they are the median, least and greatest of its samples. Any other figure is a count or a single value.
      A column "A ÷ B" divides one figure by another. Unless a table says otherwise, lower is better, so
      RocksDB wins where "RocksDB ÷ Bloomery" is below 1.
      """;

  private Page() {}

  static String of(List<SectionResult> sections) {
    StringBuilder page = new StringBuilder(OPENING);
    List<String> usual = Conditions.usualPlatform(sections);
    page.append("\nUnless a section names something else, it ran on: ")
        .append(String.join(". ", usual))
        .append(".\n");
    for (SectionResult section : sections) {
      page.append("\n## ").append(section.title()).append("\n\n");
      if (section.quick()) {
        page.append(
            "**A quick run:** its stores are small and its timings short, so do not quote it.\n\n");
      }
      page.append(Conditions.of(section).apartFrom(usual))
          .append("The section took ")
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
    StringBuilder text =
        new StringBuilder("\n### " + table.title() + "\n\n" + table.note() + "\n\n");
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
    return measure.samples() == 1
        ? median
        : median + " (" + Measure.text(measure.min()) + "–" + Measure.text(measure.max()) + ")";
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
