package io.bloomery.cli.report;

import io.bloomery.cli.inspect.FilterForecast;
import io.bloomery.cli.measure.Advice;
import io.bloomery.cli.text.Figures;
import io.bloomery.internal.version.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What more or less filter memory would do: in a sentence, a chart and a table. */
final class MemorySection {
  private MemorySection() {}

  /** Takes the wasted reads that were measured for each miss, or NaN. */
  static void write(Html page, Tree tree, double measured) {
    Advice advice = Advice.of(tree);
    if (advice.choices().get(0).bloom().wastedReads() == 0) {
      return; // The store has no data block.
    }
    FilterForecast now = advice.now();
    page.add("<section id=\"memory\"><h2>Memory against wasted reads</h2>");
    page.add(
        "<p>A read is wasted if its block does not have the key. With its {} of filters, this store should waste {} reads for each missing key.{}</p>",
        Figures.bytes(now.bytes()),
        Figures.significant(now.wastedReads()),
        Double.isNaN(measured)
            ? ""
            : " These lookups wasted " + Figures.significant(measured) + ".");
    List<String> ways = new ArrayList<>();
    Advice.halving(tree, now.wastedReads(), Advice.Choice::bloom)
        .ifPresent(bloom -> ways.add(Figures.bytes(bloom.bytes()) + " of Bloom filters"));
    Advice.halving(tree, now.wastedReads(), Advice.Choice::ribbon)
        .ifPresent(
            ribbon ->
                ways.add(
                    Figures.bytes(ribbon.bytes())
                        + " of Ribbon filters, a kind that needs less memory"));
    page.add(
        "<p class=\"answer\">{}</p>",
        ways.isEmpty()
            ? "That is so few that no filter of up to 32 bits a key would halve it."
            : "To halve the wasted reads or better, give it " + String.join(", or ", ways) + ".");
    if (growsWithItsBits(advice, Advice.Choice::bloom)
        && growsWithItsBits(advice, Advice.Choice::ribbon)) {
      MemoryChart.write(page, advice, measured);
    } else {
      page.add(
          "<p class=\"note\">The store is too small for a chart: a filter has a least size, whatever its bits a key.</p>");
    }
    table(page, advice);
    page.add(
        "<p class=\"note\">These are predictions, for missing keys that are spread like the stored ones.</p></section>");
  }

  private static boolean growsWithItsBits(
      Advice advice, Function<Advice.Choice, FilterForecast> kind) {
    return advice.choices().stream()
            .mapToLong(choice -> kind.apply(choice).bytes())
            .distinct()
            .count()
        > advice.choices().size() / 2;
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
