package io.bloomery.cli.admin;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import io.bloomery.stats.Stats;

/** Says what a store looks like after a command has changed its tables. */
public final class Shape {
  private Shape() {}

  static void print(Stats stats, JsonFlag json, Terminal terminal) {
    json.print(terminal, result -> say(result, stats));
  }

  public static void say(Result result, Stats stats) {
    result.say("The store now has %s.", describe(result, stats));
  }

  static String describe(Result result, Stats stats) {
    // A key counts once for each run that holds it, and what a deletion hides is a guess.
    boolean isExact =
        stats.sortedRuns() <= 1
            && stats.tableStats().stream().allMatch(table -> table.deletions() == 0);
    String shape =
        "%s%s in %s, of %s"
            .formatted(
                isExact ? "" : "about ",
                result.count("keys", stats.estimatedKeys(), "key"),
                result.count("tables", stats.tables(), "table"),
                result.size("tableBytes", stats.tableBytes()));
    result.put("sortedRuns", stats.sortedRuns());
    return shape;
  }
}
