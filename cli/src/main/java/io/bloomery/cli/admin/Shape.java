package io.bloomery.cli.admin;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import io.bloomery.stats.Stats;

/** Says what a store looks like after a command has changed its tables. */
public final class Shape {
  private Shape() {}

  public static void print(Stats stats, JsonFlag json, Terminal terminal) {
    json.print(terminal, result -> result.say("The store now has %s.", describe(result, stats)));
  }

  static String describe(Result result, Stats stats) {
    // A key counts once for each run that holds it.
    String shape =
        "%s%s in %s, of %s"
            .formatted(
                stats.sortedRuns() > 1 ? "about " : "",
                result.count("keys", stats.estimatedKeys(), "key"),
                result.count("tables", stats.tables(), "table"),
                result.size("tableBytes", stats.tableBytes()));
    result.put("sortedRuns", stats.sortedRuns());
    return shape;
  }
}
