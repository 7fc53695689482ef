package io.bloomery.cli.admin;

import io.bloomery.Store;
import io.bloomery.cli.flags.FolderArgument;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.JsonObject;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.error.CorruptionException;
import io.bloomery.stats.Verification;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Checks every byte of a store. */
@Command(
    name = "verify",
    description = "Check every checksum, the order of the keys, and that no filter hides a key.",
    footer = {"", "Example: bloomery verify words"})
public final class VerifyCommand implements Callable<Integer> {
  @Mixin FolderArgument folder;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  public VerifyCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Verification result = Store.verify(folder.path());
    if (json.isSet()) {
      terminal.print(
          new JsonObject()
              .put("intact", result.isIntact())
              .put("tables", result.tables())
              .put("entries", result.entries())
              .put("problems", result.problems().stream().map(VerifyCommand::toJson).toList()));
    } else if (result.isIntact()) {
      terminal.print(
          "The store is intact. Tables: %s. Entries: %s."
              .formatted(Figures.count(result.tables()), Figures.count(result.entries())));
    } else {
      result.problems().forEach(problem -> terminal.print(String.valueOf(problem.getMessage())));
    }
    if (result.isIntact()) {
      return ExitStatus.DONE;
    }

    throw new ToolException(
        "the store is damaged in %s; 'bloomery repair' copies what is readable into a new one"
            .formatted(Figures.count(result.problems().size(), "place")));
  }

  private static JsonObject toJson(CorruptionException problem) {
    return new JsonObject()
        .put("file", problem.file().toString())
        .put("offset", problem.offset())
        .put("message", String.valueOf(problem.getMessage()));
  }
}
