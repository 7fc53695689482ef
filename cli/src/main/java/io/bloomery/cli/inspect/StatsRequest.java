package io.bloomery.cli.inspect;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.KeyspaceFlags;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.FilterMemory;
import io.bloomery.cli.text.PrefixRules;
import io.bloomery.cli.text.Result;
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

  @Mixin KeyspaceFlags keyspace;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  public StatsRequest(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Takes the figures to show, and returns the exit status. */
  public int run(Inspection store, Stats stats) {
    json.print(terminal, result -> describe(result, store, stats));
    return ExitStatus.DONE;
  }

  private void describe(Result result, Inspection store, Stats stats) {
    PrefixRule rule = store.prefixRule();
    long rangeDeletions = store.rangeDeletions().count();
    List<String> totals = totals(result, stats, rule, rangeDeletions, liveShare(store));
    List<String> tables = tables(result, stats, rule);
    result.say("The store in %s", store.folder());
    result.say("");
    result.say(totals);
    if (keyspace.hasKeyspace()) {
      result.say("");
      result.say(
          "The keyspace holds %s. Only the tables that may have its keys are listed.",
          RangeSize.of(store, keyspace.range()).describe(result.part("keyspace")));
    }
    if (stats.tables() > 0) {
      result.say("");
      result.show(out -> out.print(picture(new TreeLayout(store))));
      result.say("");
      result.say(tables);
    }
    if (rangeDeletions > 0) {
      result.say("");
      result.say("Keys under a range deletion are absent, and the estimate leaves them out.");
      result.say("A table still counts its own until a merge drops them.");
    }
    long outdated = PrefixRules.countOutdated(stats, rule);
    if (outdated > 0) {
      result.say("");
      result.say(
          "Another prefix rule is in %s; 'bloomery refilter' applies the store's.",
          Figures.count(outdated, "table"));
    }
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
      Result result, Stats stats, PrefixRule rule, long rangeDeletions, double liveShare) {
    result
        .put("filterBudgetBytes", stats.filterBudgetBytes())
        .put("unfilteredTables", stats.unfilteredTables())
        .put("liveShare", liveShare);
    Columns columns =
        new Columns("lrl")
            .row("Keys, estimated", result.count("estimatedKeys", stats.estimatedKeys()))
            .row("Range deletions", result.count("rangeDeletions", rangeDeletions))
            .row("Sorted runs", result.count("sortedRuns", stats.sortedRuns()))
            .row("Tables", result.count("tables", stats.tables()))
            .row("Tables on disk", result.size("tableBytes", stats.tableBytes()))
            .row(
                "Space amplification",
                result.decimal("spaceAmplification", 1 / liveShare, 2),
                Double.isNaN(liveShare)
                    ? ""
                    : "about "
                        + Math.round(100 * (1 - liveShare))
                        + "% of that is replaced, deleted or expired")
            .row("Filter memory", result.size("filterBytes", stats.filterBytes()));
    addRangeFilters(result, stats, columns);
    return columns
        .row("Filter budget", budget(stats))
        .row("Prefix rule", PrefixRules.describe(result, rule))
        .row("Index memory", result.size("indexBytes", stats.indexBytes()))
        .row("Memtable memory", result.size("memtableBytes", stats.memtableBytes()))
        .lines();
  }

  /** Only a store that has stayed open for many scans has any. */
  private static void addRangeFilters(Result result, Stats stats, Columns columns) {
    String memory = result.size("rangeFilterBytes", stats.rangeFilterBytes());
    String checks = result.count("rangeChecks", stats.rangeChecks());
    String rejections = result.count("rangeRejections", stats.rangeRejections(), "rejection");
    String inVain =
        result.count("rangeFalsePositives", stats.rangeFalsePositives(), "false positive");
    if (stats.rangeFilterBytes() > 0 || stats.rangeChecks() > 0) {
      columns
          .row("Range filters", memory, "part of the filter memory")
          .row("Range checks", checks, rejections + ", " + inVain);
    }
  }

  /** Draws each run along the keys. Neighbouring tables take turns in two shades. */
  private static List<String> picture(TreeLayout layout) {
    Columns columns = new Columns("rll").row("Run", "First key to last", "");
    for (List<TableStats> run : layout.runs()) {
      char[] strip = TreeLayout.blankStrip(PICTURE_WIDTH);
      for (int i = 0; i < run.size(); i++) {
        layout.draw(
            strip, run.get(i).smallestKey(), run.get(i).largestKey(), i % 2 == 0 ? '█' : '▒');
      }
      columns.row(Figures.count(run.get(0).run()), new String(strip), TreeLayout.summary(run));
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

  private List<String> tables(Result result, Stats stats, PrefixRule rule) {
    Columns columns =
        new Columns("rlrrlrrrl")
            .row("Run", "Table", "Keys", "Size", "Filter", "Loaded", "Bits/key", "Predicted rate");
    List<TableStats> listed =
        stats.tableStats().stream()
            .filter(table -> keyspace.overlaps(table.smallestKey(), table.largestKey()))
            .toList();
    result.each("tableStats", listed, (row, table) -> columns.row(cells(row, table, rule)));
    return columns.lines();
  }

  private String[] cells(Result row, TableStats table, PrefixRule rule) {
    String name = row.text("fileName", table.fileName());
    keyspace.put(row, "smallestKey", table.smallestKey());
    keyspace.put(row, "largestKey", table.largestKey());
    row.put("level", table.level())
        .put("deletions", table.deletions())
        .put("blocks", table.blocks())
        .put("filterBytes", table.filterBytes());
    boolean hasFilter = FilterMemory.forGets(table) > 0 && table.keys() > 0;
    String bits = row.decimal("bitsPerKey", table.keys() == 0 ? 0 : table.bitsPerKey(), 1);
    String rate = row.percent("predictedFalsePositiveRate", table.predictedFalsePositiveRate());
    return new String[] {
      row.count("run", table.run()),
      name,
      row.count("keys", table.keys()),
      row.size("fileBytes", table.fileBytes()),
      row.text("filterKind", table.filterKind().name()).toLowerCase(Locale.ROOT),
      Figures.bytes(FilterMemory.forGets(table)),
      hasFilter ? bits : "",
      hasFilter ? rate : "",
      remarks(row, table, rule)
    };
  }

  /** Says what few tables have, and what so deserves no column. */
  private static String remarks(Result row, TableStats table, PrefixRule rule) {
    String deletions = row.count("rangeDeletions", table.rangeDeletions(), "range deletion");
    String ownRule = PrefixRules.describe(row, PrefixRules.of(table));
    String rangeFilter = FilterMemory.ofRanges(row, table.rangeFilterBytes(), table.keys());
    StringJoiner remarks = new StringJoiner("; ");
    if (table.rangeFilterBytes() > 0) {
      remarks.add("range filter: " + rangeFilter);
    }
    if (table.rangeDeletions() > 0) {
      remarks.add(deletions);
    }
    if (PrefixRules.isOutdated(table, rule)) {
      remarks.add("prefix rule: " + ownRule);
    }
    return remarks.toString();
  }
}
