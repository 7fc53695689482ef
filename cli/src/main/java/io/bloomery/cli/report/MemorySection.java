package io.bloomery.cli.report;

import io.bloomery.cli.measure.Advice;
import io.bloomery.cli.measure.FilterForecast;
import io.bloomery.cli.text.Figures;
import java.util.List;

/** What more or less filter memory would do: in a sentence, a chart and a table. */
final class MemorySection {
  private MemorySection() {}

  static void write(Html page, Advice advice, Survey survey) {
    if (advice.choices().get(0).bloom().wastedReads() == 0) {
      return; // The store has no data block.
    }
    FilterForecast now = advice.now();
    double measured = survey.wastedReadsPerMiss();
    page.add("<section id=\"memory\"><h2>Memory against wasted reads</h2>");
    page.add(
        "<p>A read is wasted if its block does not have the key. With its {} of filters, this store should waste {} reads for each missing key.{}</p>",
        Figures.bytes(now.bytes()),
        Figures.significant(now.wastedReads()),
        Double.isNaN(measured)
            ? ""
            : " Over the %s in these lookups, it wasted %s."
                .formatted(
                    Figures.count(survey.count(Survey.Ending.MISSING), "missing key"),
                    Figures.significant(measured)));
    if (advice.isTooSmall()) {
      page.add(
          "<p class=\"answer\">The store is too small for advice. Its tables have so few keys that rounding decides the size of a filter.</p></section>");
      return;
    }
    halvings(page, advice.halvings());
    MemoryChart.write(page, advice, measured);
    table(page, advice);
    page.add(
        "<p class=\"note\">These are predictions, for missing keys that are spread like the stored ones. A Ribbon filter does a Bloom filter's job in another way, and all tables share one budget for them.</p></section>");
  }

  private static void halvings(Html page, List<Advice.Halving> ways) {
    if (ways.isEmpty()) {
      page.add(
          "<p class=\"answer\">No filter of up to {} bits a key would halve that.</p>",
          Advice.MAX_BITS_PER_KEY);
      return;
    }
    page.add(
        "<p class=\"answer\">To halve the wasted reads or better, run {}, with the store's folder for DIR:</p>",
        ways.size() == 1 ? "this" : "one of these");
    for (Advice.Halving way : ways) {
      page.add(
          "<p><code>{}</code> gives it {} of {} filters.</p>",
          way.command(),
          Figures.bytes(way.bytes()),
          way.kind());
    }
  }

  private static void table(Html page, Advice advice) {
    page.startTable("Filter sizes", "Bits/key", "Bloom", "Wasted reads", "Ribbon", "Wasted reads");
    for (Advice.Choice choice : advice.choices()) {
      page.add("<tr><th scope=\"row\">{}</th>", choice.bitsPerKey());
      for (FilterForecast forecast : List.of(choice.bloom(), choice.ribbon())) {
        page.add(
            "<td>{}</td><td>{}</td>",
            Figures.bytes(forecast.bytes()),
            Figures.significant(forecast.wastedReads()));
      }
      page.add("</tr>");
    }
    page.endTable();
  }
}
