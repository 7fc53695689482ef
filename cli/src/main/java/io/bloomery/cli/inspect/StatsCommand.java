package io.bloomery.cli.inspect;

import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.text.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Describes a store as it lies on disk. Counters start at each open, so it shows none. */
@Command(
    name = "stats",
    description = "Show a store's sorted runs, tables and filters.",
    footer = {"", "Example: bloomery stats words"})
public final class StatsCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;
  @Mixin StatsRequest request;

  public StatsCommand(Terminal terminal) {
    request = new StatsRequest(terminal);
  }

  @Override
  public Integer call() {
    try (Inspection store = new Inspection(folder.path(), folder.readMode())) {
      return request.run(store, store.stats());
    }
  }
}
