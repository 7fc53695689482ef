package io.bloomery.cli.measure;

import io.bloomery.cli.measure.Comparison.Pass;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.FilterMemory;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.cli.text.Result;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.stats.Stats;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@link Comparison} as a result, whose text fits in 80 columns. */
public final class ComparisonReport {
  private static final int BAR_WIDTH = 44;
  private static final String PARTIAL_BLOCKS = "▏▎▍▌▋▊▉";

  private final Comparison comparison;
  private final Stats without;
  private final Stats with;
  private final RangeFindings ranges;

  public ComparisonReport(Comparison comparison) {
    this.comparison = comparison;
    this.without = comparison.without().stats();
    this.with = comparison.with().stats();
    this.ranges = new RangeFindings(comparison);
  }

  /** The opening rows, which say what was looked up, are the caller's. */
  public void describe(Result result, Columns setting) {
    result.say("The disk reads that %sfilters save", kindOfFilters());
    describe(result, setting, bars());
  }

  /** As {@link #describe}, for a report that follows another. */
  public void describeBriefly(Result result, Columns setting) {
    describe(result, setting, new Columns(""));
  }

  private void describe(Result result, Columns setting, Columns bars) {
    result.put("lookups", comparison.lookups()).put("found", comparison.with().found());
    for (List<String> section :
        List.of(
            withStore(result, setting).lines(),
            sideBySide(result).lines(),
            bars.lines(),
            findings(result).lines(),
            ranges.origin())) {
      if (!section.isEmpty()) {
        result.say("");
        result.say(section);
      }
    }
    result.say("");
    if (comparison.question() == Question.PREFIX
        && hasKeyFilters()
        && with.prefixChecks() == 0
        && without.blockReads() > 0) {
      result.say("No filter's prefix rule fits these prefixes.");
    }
    if (comparison.question() == Question.KEY && comparison.entriesFound() > 0) {
      result.say(
          "%s met the key's value, deletion or expired row in a table.",
          Figures.count(comparison.entriesFound(), "lookup"));
      result.say("No filter can save the read that finds an entry.");
    }
    result.say("%s", verdict(result.percent("shareSaved", comparison.shareSaved())));
  }

  private String kindOfFilters() {
    return switch (comparison.question()) {
      case KEY -> "Bloom ";
      case PREFIX -> "";
      case RANGE -> "range ";
    };
  }

  private Columns withStore(Result result, Columns setting) {
    String tables =
        "%s, %s, %s, "
            .formatted(
                result.count("sortedRuns", with.sortedRuns(), "sorted run"),
                result.count("tables", with.tables(), "table"),
                result.size("tableBytes", with.tableBytes()));
    String cache = result.size("cacheBytes", comparison.cacheBytes());
    return setting.row(
        "Store",
        tables + (comparison.cacheBytes() == 0 ? "no block cache" : cache + " of block cache"));
  }

  private Columns sideBySide(Result result) {
    Map<String, String> left = describe(result.part("withoutFilters"), comparison.without());
    Map<String, String> right = describe(result.part("withFilters"), comparison.with());
    Columns columns = new Columns("lrr").row("", "without filters", "with filters");
    left.forEach((label, figure) -> columns.row(label, figure, right.getOrDefault(label, "–")));
    return columns;
  }

  /** Returns the figures of one pass by their labels. */
  private Map<String, String> describe(Result result, Pass pass) {
    Stats stats = pass.stats();
    Map<String, String> figures = new LinkedHashMap<>();
    figures.put("Block reads", result.count("blockReads", stats.blockReads()));
    result.put("readCalls", pass.readCalls());
    pass.readCalls()
        .ifPresent(calls -> figures.put("Read calls the OS counted", Figures.count(calls)));
    String hits = result.count("blockCacheHits", stats.blockCacheHits());
    if (comparison.cacheBytes() > 0) {
      figures.put("Block cache hits", hits);
    }
    figures.put("Block reads a lookup", readsPerLookup(pass));
    figures.put("Bytes read", result.size("bytesRead", stats.bytesRead()));
    figures.put("Time", Figures.time(pass.nanos()));
    result
        .put("filterChecks", stats.filterChecks())
        .put("filterRejections", stats.filterRejections())
        .put("falsePositives", stats.falsePositives())
        .put("prefixChecks", stats.prefixChecks())
        .put("prefixRejections", stats.prefixRejections())
        .put("rangeChecks", stats.rangeChecks())
        .put("rangeRejections", stats.rangeRejections())
        .put("rangeFalsePositives", stats.rangeFalsePositives())
        .put("nanos", pass.nanos());
    return figures;
  }

  private String readsPerLookup(Pass pass) {
    return Figures.decimal((double) pass.stats().blockReads() / comparison.lookups(), 3);
  }

  private Columns bars() {
    Columns columns = new Columns("ll");
    long longest = Math.max(without.blockReads(), with.blockReads());
    if (longest > 0) {
      columns.row("without", bar(without.blockReads(), longest));
      columns.row("with", bar(with.blockReads(), longest));
    }
    return columns;
  }

  /** Draws to an eighth of a character, rounded up so that only zero is invisible. */
  private static String bar(long reads, long longest) {
    int eighths = (int) Math.ceil((double) reads / longest * BAR_WIDTH * 8);
    int partial = eighths % 8;
    String tip = partial == 0 ? "" : PARTIAL_BLOCKS.substring(partial - 1, partial);
    return ("█".repeat(eighths / 8) + tip + " " + Figures.count(reads, "read")).strip();
  }

  private Columns findings(Result result) {
    Columns columns =
        new Columns("ll").row("Reads saved", result.count("readsSaved", comparison.readsSaved()));
    String memory = result.size("filterBytes", with.filterBytes());
    String bits = result.decimal("bitsPerKey", comparison.bitsPerKey(), 1);
    String predicted = result.percent("predictedFalsePositiveRate", comparison.predictedRate());
    String measured = result.percent("measuredFalsePositiveRate", comparison.measuredRate());
    String rule = PrefixRules.describe(result, comparison.prefixRule());
    Question question = comparison.question();
    String forGets = Figures.bytes(FilterMemory.forGets(with)) + ", at " + bits + " bits a key";
    if (with.rangeFilterBytes() > 0) {
      columns.row("Filter memory", memory + " in all");
    }
    if (hasKeyFilters() && (question != Question.RANGE || with.rangeFilterBytes() == 0)) {
      columns.row(with.rangeFilterBytes() > 0 ? "Bloom or Ribbon" : "Filter memory", forGets);
    }
    if (hasKeyFilters() && question == Question.KEY) {
      columns.row("False positives", predicted + " predicted, " + measured(measured));
    }
    if (hasKeyFilters()
        && (question == Question.PREFIX || !comparison.prefixRule().equals(PrefixRule.NONE))) {
      if (question.isScan()) {
        columns.row(
            "Prefix checks",
            "%s, of which %s spared a table"
                .formatted(
                    Figures.count(with.prefixChecks()), Figures.count(with.prefixRejections())));
      }
      columns.row("Prefix rule", rule + otherRules());
    }
    if (question.isScan()) {
      ranges.addRows(result, columns);
    }
    return columns;
  }

  private String otherRules() {
    long outdated = PrefixRules.countOutdated(with, comparison.prefixRule());
    return outdated == 0 ? "" : "; another in " + Figures.count(outdated, "table");
  }

  private String measured(String rate) {
    long checks = comparison.checksForMissingKeys();
    if (checks == 0) {
      return "not measured: no filter met a key it lacks";
    }
    return "%s measured (%s in %s)"
        .formatted(rate, Figures.count(with.falsePositives()), Figures.count(checks, "check"));
  }

  private String verdict(String shareSaved) {
    if (with.tables() == 0) {
      return "The store has no tables yet, so there were no reads to save.";
    }
    if (without.blockReads() == 0) {
      // A range deletion answers for a table without any of its blocks.
      return with.tableStats().stream().anyMatch(table -> table.rangeDeletions() > 0)
          ? "No lookup needed a data block, so there were no reads to save."
          : "No lookup reached a table, so there were no reads to save.";
    }
    if (!hasKeyFilters() && comparison.rangeFilters().built() == 0) {
      return "No table has a filter, so no reads were saved.";
    }
    if (comparison.question().isScan() && with.prefixChecks() + with.rangeChecks() == 0) {
      return "No scan had a filter to ask, so no reads were saved.";
    }
    return "Filters saved %s of the block reads, and changed no answer.".formatted(shareSaved);
  }

  private boolean hasKeyFilters() {
    return !Double.isNaN(comparison.bitsPerKey());
  }
}
