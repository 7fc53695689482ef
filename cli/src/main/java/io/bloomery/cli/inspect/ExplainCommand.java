package io.bloomery.cli.inspect;

import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.text.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Prints one lookup, or one scan for a prefix or a range, table by table. */
@Command(
    name = "explain",
    description = {
      "Show one lookup table by table, with the filter bits that it probed.",
      "With --prefix, --from or --to in place of a key, show a scan for the first row."
    },
    footer = {"", "Example: bloomery explain words zebra"})
public final class ExplainCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;
  @Mixin ExplainRequest request;

  public ExplainCommand(Terminal terminal) {
    request = new ExplainRequest(terminal);
  }

  @Override
  public Integer call() {
    try (Inspection store = new Inspection(folder.path(), folder.readMode())) {
      return request.run(store);
    }
  }
}
