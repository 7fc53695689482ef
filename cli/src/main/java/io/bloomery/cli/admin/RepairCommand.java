package io.bloomery.cli.admin;

import io.bloomery.Store;
import io.bloomery.cli.flags.FolderArgument;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Result;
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
    Repair repair = Store.repair(folder.path(), target);
    json.print(terminal, result -> describe(result, repair));
    return ExitStatus.DONE;
  }

  private void describe(Result result, Repair repair) {
    result.say("Copied %s into %s.", result.count("keys", repair.keys(), "key"), target);
    result.say(
        repair.losses().isEmpty()
            ? "Nothing was lost."
            : "In these ranges keys may be missing, stale, or back after a deletion:");
    result.each("losses", repair.losses(), RepairCommand::describe);
  }

  private static void describe(Result result, Repair.Loss loss) {
    byte[] smallest = result.bytes("smallestKey", loss.smallestKey());
    byte[] largest = loss.largestKey();
    result.say(
        "  from %s to %s",
        smallest.length == 0 ? "the start" : quoted(smallest),
        largest == null ? "the end" : quoted(result.bytes("largestKey", largest)));
    result.say("    %s", result.text("cause", loss.cause()));
  }

  private static String quoted(byte[] key) {
    return "'" + Escaping.key(key) + "'";
  }
}
