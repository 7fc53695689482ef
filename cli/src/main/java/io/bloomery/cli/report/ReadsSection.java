package io.bloomery.cli.report;

import io.bloomery.cli.measure.Comparison;
import io.bloomery.cli.report.Survey.Ending;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.FilterMemory;
import java.util.StringJoiner;

/** The first screen: what a filter is, and the block reads without and with the filters. */
final class ReadsSection {
  private ReadsSection() {}

  static void writeIntroduction(Html page) {
    page.add(
        "<p class=\"lead\">A Bloom filter is a few bits a key, kept in memory, that can prove that a key is not in a file. The store asks it first, and on a “no” it need not read that file from disk.</p>");
  }

  static void writeNothing(Html page, String reason, KeyList keys) {
    page.add("<section id=\"reads\"><h2>There is nothing to measure</h2><p>{}</p>", reason);
    finish(page, keys);
  }

  private static void finish(Html page, KeyList keys) {
    keys.cut().ifPresent(cut -> page.add("<p class=\"answer\">{}</p>", cut));
    page.add("</section>");
  }

  static void write(Html page, Comparison comparison, Survey survey, KeyList keys) {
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
    long needed = survey.neededReads();
    bar(page, "Without filters", needed, without, without);
    bar(page, "With filters", needed, with, without);
    page.add("<p class=\"legend\">");
    if (needed > 0) {
      page.legend(Tone.FOUND, "Needed: the block has an entry for the key");
    }
    if (without > needed) {
      page.legend(Tone.COSTLY, "Wasted: the block does not have the key");
    }
    page.add("</p>");
    if (needed > 0) {
      whyNeeded(page, survey);
    }
    if (hasFilters) {
      figures(page, comparison);
    }
    page.add(
        "<p>{}, {}, {} looked up twice over the same files: {}. The store has {}. Each read is one block of a table, and no block cache was used.</p>",
        Figures.count(comparison.lookups(), "key"),
        keys.origin(),
        comparison.lookups() == 1 ? "was" : "were each",
        endings(survey),
        Figures.count(comparison.with().stats().sortedRuns(), "sorted run"));
    finish(page, keys);
  }

  private static void whyNeeded(Html page, Survey survey) {
    page.add(
        "<p class=\"why\">No filter can save the read that finds an entry, and {} did so.",
        Figures.count(survey.neededReads(), "read"));
    if (survey.count(Ending.FOUND) > 0) {
      page.add("A key that is present must be read for its value.");
    }
    if (survey.count(Ending.EXPIRED) > 0) {
      page.add(
          "An expired row stays in its table and its filter until a merge drops it, and only a read shows that it has expired.");
    }
    if (survey.count(Ending.DELETED) > 0) {
      page.add(
          "A deletion is an entry too: it stays in its table and its filter, to hide older values, until a merge drops it.");
    }
    if (survey.count(Ending.EXPIRED) + survey.count(Ending.DELETED) > 0) {
      page.add("<code>bloomery compact DIR</code> runs that merge.");
    }
    page.add("</p>");
  }

  private static String endings(Survey survey) {
    StringJoiner counts = new StringJoiner(", ");
    for (Ending ending : Ending.values()) {
      if (ending == Ending.FOUND || survey.count(ending) > 0) {
        counts.add(Figures.count(survey.count(ending)) + " " + ending.words);
      }
    }
    return counts.toString();
  }

  private static void figures(Html page, Comparison comparison) {
    page.add("<div class=\"figures\">");
    figure(page, Figures.percent(comparison.shareSaved()), "of block reads saved");
    figure(page, Figures.bytes(comparison.with().stats().filterBytes()), "of filter memory");
    if (!Double.isNaN(comparison.measuredRate())) {
      figure(
          page,
          Figures.percent(comparison.measuredRate()),
          "false positives: a “maybe” for a key that the table lacks. "
              + Figures.percent(comparison.predictedRate())
              + " were predicted");
    }
    page.add("</div>");
  }

  private static void figure(Html page, String number, String caption) {
    page.add("<p><strong>{}</strong>{}</p>", number, caption);
  }

  private static void bar(Html page, String label, long needed, long reads, long most) {
    page.add(
        "<div class=\"bar\"><span>{}</span><b>{}</b><div class=\"track\">",
        label,
        Figures.count(reads, "block read"));
    if (needed > 0) {
      page.box(Tone.FOUND, 0, (double) needed / most, Figures.count(needed, "needed read"));
    }
    if (reads > needed) {
      page.box(
          Tone.COSTLY,
          (double) needed / most,
          (double) reads / most,
          Figures.count(reads - needed, "wasted read"));
    }
    page.add("</div></div>");
  }
}
