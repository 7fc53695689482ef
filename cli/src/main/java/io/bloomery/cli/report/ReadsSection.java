package io.bloomery.cli.report;

import io.bloomery.cli.measure.Comparison;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.FilterMemory;

/** The first screen: what a filter is, and the block reads without and with the filters. */
final class ReadsSection {
  private ReadsSection() {}

  static void writeIntroduction(Html page) {
    page.add(
        "<p class=\"lead\">A Bloom filter is a few bits a key, kept in memory, that can prove that a key is not in a file. The store asks it first, and on a “no” it need not read that file from disk.</p>");
  }

  static void writeNothing(Html page, String reason) {
    page.add(
        "<section id=\"reads\"><h2>There is nothing to measure</h2><p>{}</p></section>", reason);
  }

  static void write(Html page, Comparison comparison, String origin) {
    long without = comparison.without().stats().blockReads();
    long with = comparison.with().stats().blockReads();
    boolean hasFilters = FilterMemory.forGets(comparison.with().stats()) > 0;
    page.add("<section id=\"reads\">");
    if (hasFilters) {
      page.add(
          "<h2>Filters saved {} of {}</h2>",
          Figures.count(without - with),
          Figures.count(without, "disk read"));
    } else {
      page.add("<h2>No table has a filter, so no reads were saved</h2>");
    }
    bar(page, "Without filters", "costly", without, without);
    bar(page, "With filters", "good", with, without);
    page.add(
        "<p class=\"legend\"><span><i class=\"good\"></i>With filters</span> <span><i class=\"costly\"></i>With no filter, or a wrong “maybe”</span> <span><i class=\"found\"></i>Stored data</span></p>");
    if (hasFilters) {
      figures(page, comparison);
    }
    page.add(
        "<p>{}, {}, were each looked up twice over the same files, and {} of them were found. The store has {}. Each read is one block of a table, and no block cache was used.</p></section>",
        Figures.count(comparison.lookups(), "key"),
        origin,
        Figures.count(comparison.with().found()),
        Figures.count(comparison.with().stats().sortedRuns(), "sorted run"));
  }

  private static void figures(Html page, Comparison comparison) {
    page.add("<div class=\"figures\">");
    figure(page, Figures.percent(comparison.shareSaved()), "of block reads saved");
    figure(page, Figures.bytes(comparison.with().stats().filterBytes()), "of filter memory");
    if (!Double.isNaN(comparison.measuredRate())) {
      figure(
          page,
          Figures.percent(comparison.measuredRate()),
          "false positives: a “maybe” for a key that is not there. "
              + Figures.percent(comparison.predictedRate())
              + " were predicted");
    }
    page.add("</div>");
  }

  private static void figure(Html page, String number, String caption) {
    page.add("<p><strong>{}</strong>{}</p>", number, caption);
  }

  private static void bar(Html page, String label, String tone, long reads, long most) {
    page.add(
        "<div class=\"bar\"><span>{}</span><b>{}</b><div class=\"track\"><i class=\"{}\" style=\"width:{}%\"></i></div></div>",
        label, Figures.count(reads, "block read"), tone, 100.0 * reads / most);
  }
}
