package io.bloomery.cli.admin;

import io.bloomery.Store;
import io.bloomery.cli.flags.FolderArgument;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Result;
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
    Verification checked = Store.verify(folder.path());
    json.print(terminal, result -> describe(result, checked));
    if (checked.isIntact()) {
      return ExitStatus.DONE;
    }
    throw new ToolException(
        "the store is damaged in %s; 'bloomery repair' copies what is readable into a new one"
            .formatted(Figures.count(checked.problems().size(), "place")));
  }

  private static void describe(Result result, Verification checked) {
    result.put("intact", checked.isIntact());
    String tables = result.count("tables", checked.tables());
    String entries = result.count("entries", checked.entries());
    if (checked.isIntact()) {
      result.say("The store is intact. Tables: %s. Entries: %s.", tables, entries);
    }
    result.each("problems", checked.problems(), VerifyCommand::describe);
  }

  private static void describe(Result result, CorruptionException problem) {
    result.put("file", problem.file().toString()).put("offset", problem.offset());
    result.say("%s", result.text("message", String.valueOf(problem.getMessage())));
  }
}
