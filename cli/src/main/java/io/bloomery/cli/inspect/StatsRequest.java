package io.bloomery.cli.inspect;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.JsonObject;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.cli.text.Terminal;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import picocli.CommandLine.Mixin;

/** What {@code stats} takes after the folder and what it prints, in the tool and in the shell. */
public final class StatsRequest {
  private static final int PICTURE_WIDTH = 32;

  @Mixin JsonFlag json;

  private final Terminal terminal;

  public StatsRequest(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Returns the exit status. */
  public int run(Inspection store) {
    Stats stats = store.stats();
    PrefixRule rule = store.prefixRule();
    long rangeDeletions = store.rangeDeletions().count();
    double liveShare = liveShare(store);
    if (json.isSet()) {
      terminal.print(
          PrefixRules.put(toJson(stats), rule)
              .put("rangeDeletions", rangeDeletions)
              .put("liveShare", liveShare)
              .put("spaceAmplification", 1 / liveShare));
      return ExitStatus.DONE;
    }
    terminal.print("The store in " + store.folder());
    terminal.print("");
    terminal.print(totals(stats, rule, rangeDeletions, liveShare));
    if (stats.tables() > 0) {
      terminal.print("");
      terminal.print(picture(new TreeLayout(store)));
      terminal.print("");
      terminal.print(tables(stats, rule));
    }
    if (rangeDeletions > 0) {
      terminal.print("");
      terminal.print("Keys under a range deletion are absent, and the estimate leaves them out.");
      terminal.print("A table still counts its own until a merge drops them.");
    }
    long outdated = PrefixRules.countOutdated(stats, rule);
    if (outdated > 0) {
      terminal.print("");
      terminal.print(
          "Another prefix rule is in "
              + Figures.count(outdated, "table")
              + "; 'bloomery refilter' applies the store's.");
    }
    return ExitStatus.DONE;
  }

  /** The other figures hold even if a sampled block is damaged. */
  private double liveShare(Inspection store) {
    try {
      return LiveShare.of(store);
    } catch (CorruptionException e) {
      terminal.note("warning: space amplification is unknown: " + e.getMessage());
      return Double.NaN;
    }
  }

  private static List<String> totals(
      Stats stats, PrefixRule rule, long rangeDeletions, double liveShare) {
    return new Columns("lrl")
        .row("Keys, estimated", Figures.count(stats.estimatedKeys()))
        .row("Range deletions", Figures.count(rangeDeletions))
        .row("Sorted runs", Figures.count(stats.sortedRuns()))
        .row("Tables", Figures.count(stats.tables()))
        .row("Tables on disk", Figures.bytes(stats.tableBytes()))
        .row(
            "Space amplification",
            liveShare > 0 ? Figures.decimal(1 / liveShare, 2) : "–",
            Double.isNaN(liveShare)
                ? ""
                : "about "
                    + Math.round(100 * (1 - liveShare))
                    + "% of that is replaced, deleted or expired")
        .row("Filter memory", Figures.bytes(stats.filterBytes()))
        .row("Filter budget", budget(stats))
        .row("Prefix rule", PrefixRules.describe(rule))
        .row("Index memory", Figures.bytes(stats.indexBytes()))
        .row("Memtable memory", Figures.bytes(stats.memtableBytes()))
        .lines();
  }

  /** Draws each run along the keys. Neighbouring tables take turns in two shades. */
  private static List<String> picture(TreeLayout layout) {
    Columns columns = new Columns("rrll").row("Run", "Level", "First key to last", "");
    for (List<TableStats> run : layout.runs()) {
      char[] strip = TreeLayout.blankStrip(PICTURE_WIDTH);
      for (int i = 0; i < run.size(); i++) {
        layout.draw(
            strip, run.get(i).smallestKey(), run.get(i).largestKey(), i % 2 == 0 ? '█' : '▒');
      }
      columns.row(
          Figures.count(run.get(0).run()),
          Figures.count(run.get(0).level()),
          new String(strip),
          TreeLayout.summary(run));
    }
    return columns.lines();
  }

  private static String budget(Stats stats) {
    if (stats.filterBudgetBytes().isEmpty()) {
      return "none";
    }
    return Figures.bytes(stats.filterBudgetBytes().getAsLong())
        + (stats.filterBudgetExceeded() ? ", exceeded by Bloom filters" : "");
  }

  private static List<String> tables(Stats stats, PrefixRule rule) {
    Columns columns =
        new Columns("rrlrrlrrrl")
            .row(
                "Run",
                "Level",
                "Table",
                "Keys",
                "Size",
                "Filter",
                "Loaded",
                "Bits/key",
                "Predicted rate");
    for (TableStats table : stats.tableStats()) {
      boolean hasFilter = table.filterBytes() > 0 && table.keys() > 0;
      columns.row(
          Figures.count(table.run()),
          Figures.count(table.level()),
          table.fileName(),
          Figures.count(table.keys()),
          Figures.bytes(table.fileBytes()),
          table.filterKind().name().toLowerCase(Locale.ROOT),
          Figures.bytes(table.filterBytes()),
          hasFilter ? Figures.decimal(table.bitsPerKey(), 1) : "",
          hasFilter ? Figures.percent(table.predictedFalsePositiveRate()) : "",
          remarks(table, rule));
    }
    return columns.lines();
  }

  /** Says what few tables have, and what so deserves no column. */
  private static String remarks(TableStats table, PrefixRule rule) {
    StringJoiner remarks = new StringJoiner("; ");
    if (table.rangeDeletions() > 0) {
      remarks.add(Figures.count(table.rangeDeletions(), "range deletion"));
    }
    if (PrefixRules.isOutdated(table, rule)) {
      remarks.add("prefix rule: " + PrefixRules.describe(PrefixRules.of(table)));
    }
    return remarks.toString();
  }

  private static JsonObject toJson(Stats stats) {
    return new JsonObject()
        .put("estimatedKeys", stats.estimatedKeys())
        .put("sortedRuns", stats.sortedRuns())
        .put("tables", stats.tables())
        .put("tableBytes", stats.tableBytes())
        .put("filterBytes", stats.filterBytes())
        .put("filterBudgetBytes", stats.filterBudgetBytes())
        .put("unfilteredTables", stats.unfilteredTables())
        .put("indexBytes", stats.indexBytes())
        .put("memtableBytes", stats.memtableBytes())
        .put("tableStats", stats.tableStats().stream().map(StatsRequest::toJson).toList());
  }

  private static JsonObject toJson(TableStats table) {
    JsonObject json =
        new JsonObject()
            .put("fileName", table.fileName())
            .put("run", table.run())
            .put("level", table.level())
            .put("smallestKey", table.smallestKey())
            .put("largestKey", table.largestKey())
            .put("keys", table.keys())
            .put("deletions", table.deletions())
            .put("blocks", table.blocks())
            .put("fileBytes", table.fileBytes())
            .put("filterKind", table.filterKind().name())
            .put("filterBytes", table.filterBytes())
            .put("bitsPerKey", table.keys() == 0 ? 0 : table.bitsPerKey())
            .put("predictedFalsePositiveRate", table.predictedFalsePositiveRate())
            .put("rangeDeletions", table.rangeDeletions());
    return PrefixRules.put(json, PrefixRules.of(table));
  }
}
