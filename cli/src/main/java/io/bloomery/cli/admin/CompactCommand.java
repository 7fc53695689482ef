package io.bloomery.cli.admin;

import io.bloomery.Store;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.MergeFlags;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Merges a store into one sorted run. */
@Command(
    name = "compact",
    description = "Merge all tables into one sorted run, and drop what is deleted or expired.",
    footer = {"", "Example: bloomery compact words --compression lz4"})
public final class CompactCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;
  @Mixin MergeFlags flags;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  public CompactCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {

    try (Store store = folder.openToChange(flags.toOptions().autoCompaction(false).build())) {
      store.compact();
      Shape.print(store.stats(), json, terminal);
    }
    return ExitStatus.DONE;
  }
}
