package io.bloomery.cli.inspect;

import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Lists the keyspaces of a store, or those within one of them. */
@Command(
    name = "keyspaces",
    description = "List the keyspaces, each with its size.",
    footer = {
      "",
      "Example: bloomery keyspaces shop",
      "         bloomery keyspaces shop --keyspace tenants"
    })
public final class KeyspacesCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;
  @Mixin KeyspacesRequest request;

  public KeyspacesCommand(Terminal terminal) {
    request = new KeyspacesRequest(terminal);
  }

  @Override
  public Integer call() {
    try (Inspection store = new Inspection(folder.path(), folder.readMode())) {
      request.run(store);
    }
    return ExitStatus.DONE;
  }
}
