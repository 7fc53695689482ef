package io.bloomery.cli.data;

import io.bloomery.Store;
import io.bloomery.StoreReader;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.RowFlags;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Looks up one key. */
@Command(
    name = "get",
    description = "Print a key's value, or exit with 1 if the key is absent.",
    footer = {"", "Example: bloomery get words zebra"})
public final class GetCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;
  @Mixin Request request;

  private final Terminal terminal;

  public GetCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    try (Store store = folder.openToRead()) {
      return request.run(store, terminal);
    }
  }

  /** What follows the folder, here and in the shell. */
  public static final class Request {
    @Parameters(index = "0+", paramLabel = "KEY", description = "The key.")
    String key;

    @Mixin RowFlags keys;
    @Mixin JsonFlag json;

    /** Returns the exit status. */
    public int run(StoreReader store, Terminal terminal) {
      byte[] bytes = keys.parseKey(key);
      byte[] value = store.get(bytes);
      json.print(terminal, result -> describe(result, bytes, value));
      return value == null ? ExitStatus.NOT_FOUND : ExitStatus.DONE;
    }

    private void describe(Result result, byte[] bytes, byte @Nullable [] value) {
      keys.put(result, "key", bytes);
      result.put("found", value != null);
      if (value == null) {
        boolean mayBeEscaped = !keys.hasSpelledKeys() && key.contains("\\x");
        String hint = mayBeEscaped ? "; if \\x stands for a byte, add --escaped" : "";
        result.show(out -> out.note("not found: " + key + hint));
      } else if (keys.hasHexValues()) {
        result.say("%s", keys.showValue(result.bytes("value", value)));
      } else {
        result.put("value", value).show(out -> out.printValue(value));
      }
    }
  }
}
