package io.bloomery.cli.admin;

import io.bloomery.Store;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Terminal;
import io.bloomery.options.Options;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Writes the memtable out as a table. */
@Command(
    name = "flush",
    description = "Write the rows that are only in the log and the memtable to a table.",
    footer = {"", "Example: bloomery flush words"})
public final class FlushCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  public FlushCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    try (Store store = folder.openToChange(Options.builder().autoCompaction(false).build())) {
      store.flush();
      Shape.print(store.stats(), json, terminal);
    }
    return ExitStatus.DONE;
  }
}
