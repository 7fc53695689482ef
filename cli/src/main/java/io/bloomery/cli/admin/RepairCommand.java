package io.bloomery.cli.admin;

import io.bloomery.Store;
import io.bloomery.cli.flags.FolderArgument;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.JsonObject;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.stats.Repair;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Copies what is readable of a damaged store, and says what was not. */
@Command(
    name = "repair",
    description = "Copy all that is readable into a new store. The original is not touched.",
    footer = {"", "Example: bloomery repair words words-repaired"})
public final class RepairCommand implements Callable<Integer> {
  @Mixin FolderArgument folder;

  @Parameters(index = "1", paramLabel = "NEW_DIR", description = "A new or empty folder.")
  Path target;

  @Mixin JsonFlag json;

  private final Terminal terminal;

  public RepairCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (target.toString().isEmpty()) {
      throw new ToolException("NEW_DIR is empty; name a folder for the new store");
    }
    Repair result = Store.repair(folder.path(), target);
    if (json.isSet()) {
      terminal.print(
          new JsonObject()
              .put("keys", result.keys())
              .put("losses", result.losses().stream().map(RepairCommand::toJson).toList()));
      return ExitStatus.DONE;
    }
    terminal.print("Copied " + Figures.count(result.keys(), "key") + " into " + target + ".");
    terminal.print(
        result.losses().isEmpty()
            ? "Nothing was lost."
            : "In these ranges keys may be missing, stale, or back after a deletion:");
    for (Repair.Loss loss : result.losses()) {
      byte[] largest = loss.largestKey();
      String from = loss.smallestKey().length == 0 ? "the start" : quoted(loss.smallestKey());
      terminal.print("  from " + from + " to " + (largest == null ? "the end" : quoted(largest)));
      terminal.print("    " + loss.cause());
    }
    return ExitStatus.DONE;
  }

  private static String quoted(byte[] key) {
    return "'" + Escaping.lines(key) + "'";
  }

  private static JsonObject toJson(Repair.Loss loss) {
    JsonObject json = new JsonObject().put("smallestKey", loss.smallestKey());
    byte[] largest = loss.largestKey();
    return (largest == null ? json : json.put("largestKey", largest)).put("cause", loss.cause());
  }
}
