package io.bloomery.cli.admin;

import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.JsonObject;
import io.bloomery.cli.text.Terminal;
import io.bloomery.stats.Stats;

/** Says what a store looks like after a command has changed its tables. */
public final class Shape {
  private Shape() {}

  public static void print(Stats stats, JsonFlag json, Terminal terminal) {
    if (json.isSet()) {
      terminal.print(toJson(stats));
    } else {
      terminal.print("The store now has " + of(stats) + ".");
    }
  }

  static String of(Stats stats) {
    // A key counts once for each run that holds it.
    return "%s%s in %s, of %s"
        .formatted(
            stats.sortedRuns() > 1 ? "about " : "",
            Figures.count(stats.estimatedKeys(), "key"),
            Figures.count(stats.tables(), "table"),
            Figures.bytes(stats.tableBytes()));
  }

  static JsonObject toJson(Stats stats) {
    return new JsonObject()
        .put("keys", stats.estimatedKeys())
        .put("tables", stats.tables())
        .put("tableBytes", stats.tableBytes())
        .put("sortedRuns", stats.sortedRuns());
  }
}
