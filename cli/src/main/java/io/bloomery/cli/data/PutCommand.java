package io.bloomery.cli.data;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.cli.flags.RowFlags;
import io.bloomery.cli.flags.StoreFlags;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.text.ExitStatus;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Stores one row. */
@Command(
    name = "put",
    description = "Set a key's value in a store, which is created if need be.",
    footer = {"", "Example: bloomery put words bloomery 'a furnace for smelting iron'"})
public final class PutCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;
  @Mixin Request request;
  @Mixin StoreFlags flags;

  @Override
  public Integer call() {
    WriteBatch put = request.toBatch();
    try (Store store = folder.openOrCreate(flags.toOptions().build())) {
      store.write(put);
    }
    return ExitStatus.DONE;
  }

  /** What follows the folder, here and in the shell. */
  public static final class Request {
    @Parameters(index = "0+", paramLabel = "KEY", description = "The key.")
    String key;

    @Parameters(index = "0+", paramLabel = "VALUE", description = "The value.")
    String value;

    @Mixin RowFlags keys;
    @Mixin TtlFlag ttl;

    public WriteBatch toBatch() {
      return ttl.put(new WriteBatch(), new Row(keys.parseKey(key), keys.parseValue(value)));
    }
  }
}
