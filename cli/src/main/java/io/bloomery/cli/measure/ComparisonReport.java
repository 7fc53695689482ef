package io.bloomery.cli.measure;

import io.bloomery.cli.measure.Comparison.Pass;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.stats.Stats;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A {@link Comparison} laid out for people, in 80 columns. */
public final class ComparisonReport {
  private static final int BAR_WIDTH = 44;
  private static final String PARTIAL_BLOCKS = "▏▎▍▌▋▊▉";

  private final Comparison comparison;
  private final Stats without;
  private final Stats with;

  public ComparisonReport(Comparison comparison) {
    this.comparison = comparison;
    this.without = comparison.without().stats();
    this.with = comparison.with().stats();
  }

  /** Returns the report, whose opening rows, which say what was looked up, are the caller's. */
  public List<String> lines(Columns setting) {
    List<String> lines = new ArrayList<>(List.of("The disk reads that Bloom filters save"));
    for (Columns section : List.of(withStore(setting), sideBySide(), bars(), findings())) {
      if (!section.lines().isEmpty()) {
        lines.add("");
        lines.addAll(section.lines());
      }
    }
    lines.add("");
    lines.add(verdict());
    return lines;
  }

  private Columns withStore(Columns setting) {
    long cache = comparison.cacheBytes();
    return setting.row(
        "Store",
        "%s, %s, %s, %s"
            .formatted(
                Figures.count(with.sortedRuns(), "sorted run"),
                Figures.count(with.tables(), "table"),
                Figures.bytes(with.tableBytes()),
                cache == 0 ? "no block cache" : Figures.bytes(cache) + " of block cache"));
  }

  private Columns sideBySide() {
    Columns columns = new Columns("lrr").row("", "without filters", "with filters");
    add(columns, "Block reads", pass -> Figures.count(pass.stats().blockReads()));
    if (comparison.without().readCalls().isPresent() && comparison.with().readCalls().isPresent()) {
      add(
          columns,
          "Read calls the OS counted",
          pass -> Figures.count(pass.readCalls().getAsLong()));
    }
    if (comparison.cacheBytes() > 0) {
      add(columns, "Block cache hits", pass -> Figures.count(pass.stats().blockCacheHits()));
    }
    add(columns, "Block reads a lookup", this::readsPerLookup);
    add(columns, "Bytes read", pass -> Figures.bytes(pass.stats().bytesRead()));
    add(columns, "Time", pass -> Figures.time(pass.nanos()));
    return columns;
  }

  private void add(Columns columns, String label, Function<Pass, String> figure) {
    columns.row(label, figure.apply(comparison.without()), figure.apply(comparison.with()));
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

  private Columns findings() {
    Columns columns = new Columns("ll").row("Reads saved", Figures.count(comparison.readsSaved()));
    if (hasFilters()) {
      String bits = Figures.decimal(comparison.bitsPerKey(), 1) + " bits a key";
      columns.row("Filter memory", Figures.bytes(with.filterBytes()) + ", at " + bits);
      if (isOfPrefixes()) {
        columns.row(
            "Prefix checks",
            Figures.count(with.prefixChecks())
                + ", of which "
                + Figures.count(with.prefixRejections())
                + " spared a table");
      } else {
        columns.row(
            "False positives",
            Figures.percent(comparison.predictedRate()) + " predicted, " + measured());
      }
      if (isOfPrefixes() || !comparison.prefixRule().equals(PrefixRule.NONE)) {
        columns.row("Prefix rule", prefixRule());
      }
    }
    return columns;
  }

  private boolean isOfPrefixes() {
    return comparison.question() == Experiment.Question.PREFIX;
  }

  private String prefixRule() {
    long outdated = PrefixRules.countOutdated(with, comparison.prefixRule());
    return PrefixRules.describe(comparison.prefixRule())
        + (outdated == 0 ? "" : "; another in " + Figures.count(outdated, "table"));
  }

  private String measured() {
    long checks = comparison.checksForMissingKeys();
    if (checks == 0) {
      return "not measured: no missing key met a filter";
    }
    return "%s measured (%s in %s)"
        .formatted(
            Figures.percent(comparison.measuredRate()),
            Figures.count(with.falsePositives()),
            Figures.count(checks, "check"));
  }

  private String verdict() {
    if (with.tables() == 0) {
      return "The store has no tables yet, so there were no reads to save.";
    }
    if (without.blockReads() == 0) {
      // A range deletion answers for a table without any of its blocks.
      return with.tableStats().stream().anyMatch(table -> table.rangeDeletions() > 0)
          ? "No lookup needed a data block, so there were no reads to save."
          : "No lookup reached a table, so there were no reads to save.";
    }
    if (!hasFilters()) {
      return "No table has a filter, so no reads were saved.";
    }
    if (isOfPrefixes() && with.prefixChecks() == 0) {
      return "No filter's prefix rule fits these prefixes, so no reads were saved.";
    }
    return "Filters saved %s of the block reads, and changed no answer."
        .formatted(Figures.percent(comparison.shareSaved()));
  }

  private boolean hasFilters() {
    return !Double.isNaN(comparison.bitsPerKey());
  }
}
