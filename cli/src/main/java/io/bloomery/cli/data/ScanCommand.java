package io.bloomery.cli.data;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.StoreReader;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.RowFlags;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Prints rows for people and line-based tools. */
@Command(
    name = "scan",
    description = "Print keys and values in order, with a tab between them.",
    footer = {"", "Example: bloomery scan words --prefix bloom --limit 10"})
public final class ScanCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;
  @Mixin Request request;

  private final Terminal terminal;

  public ScanCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    try (Store store = folder.openToRead()) {
      request.run(store, terminal);
    }
    return ExitStatus.DONE;
  }

  /** What follows the folder, here and in the shell. */
  public static final class Request {
    @Mixin RangeFlags range;
    @Mixin RowFlags keys;
    @Mixin JsonFlag json;

    public void run(StoreReader store, Terminal terminal) {
      range.forEachRow(
          store,
          range.toRange(keys),
          row -> json.print(terminal, result -> describe(result, row, keys)));
    }
  }

  /** Describes a row for {@code export} too, whose JSON {@code load} reads back exactly. */
  static void describe(Result result, Cursor row, RowFlags keys) {
    byte[] key = row.key();
    keys.put(result, "key", key);
    byte[] value = result.bytes("value", row.value());
    Instant expiresAt = row.expiresAt();
    if (expiresAt != null) {
      result.put("expiresAt", expiresAt.toString());
    }
    result.show(out -> out.printPair(keys.showKey(key), keys.showValue(value)));
  }
}
