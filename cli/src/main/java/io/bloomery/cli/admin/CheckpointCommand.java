package io.bloomery.cli.admin;

import io.bloomery.Store;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Copies a store as it is at one moment. */
@Command(
    name = "checkpoint",
    description =
        "Make an independent copy of a store, which shares its tables by hard links if it can.",
    footer = {"", "Example: bloomery checkpoint words words-monday"})
public final class CheckpointCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;

  @Parameters(index = "1", paramLabel = "NEW_DIR", description = "A new or empty folder.")
  Path target;

  @Mixin JsonFlag json;

  private final Terminal terminal;

  public CheckpointCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (target.toString().isEmpty()) {
      throw new ToolException("NEW_DIR is empty; name a folder for the copy");
    }
    Stats stats;
    try (Store store = folder.openToRead()) {
      store.checkpoint(target);
      stats = store.stats();
    }
    json.print(
        terminal,
        result -> {
          Shape.describe(result, stats);
          result.say("Copied the store into %s.", target);
        });
    return ExitStatus.DONE;
  }
}
