package io.bloomery.cli.data;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.ToolException;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Deletes one key, or all with a prefix. */
@Command(
    name = "delete",
    description = "Delete a key, or every key with a prefix. It is no error if there is none.",
    footer = {
      "",
      "Example: bloomery delete words zebra",
      "         bloomery delete orders --prefix tenant/17/"
    })
public final class DeleteCommand implements Callable<Integer> {
  @Mixin StoreOpener folder;
  @Mixin Request request;

  @Override
  public Integer call() {
    WriteBatch deletion = request.toBatch();
    try (Store store = folder.openToChange(Options.builder().build())) {
      store.write(deletion);
    }
    return ExitStatus.DONE;
  }

  /** What follows the folder, here and in the shell. */
  public static final class Request {
    @Parameters(index = "0+", arity = "0..1", paramLabel = "KEY", description = "The key.")
    @Nullable String key;

    @Option(
        names = "--prefix",
        paramLabel = "PREFIX",
        description = "In place of a key: delete every key that starts with this.")
    @Nullable String prefix;

    @Mixin KeyFlags keys;

    public WriteBatch toBatch() {
      if (key != null && prefix == null) {
        return new WriteBatch().delete(keys.parseKey(key));
      }
      if (key != null || prefix == null) {
        throw new ToolException("give either a KEY or --prefix");
      }
      byte[] start = keys.parseBound(prefix);
      // It is usually an unset variable.
      if (start.length == keys.prefixLength()) {
        throw new ToolException(
            "--prefix is empty, which would delete every key"
                + (keys.hasKeyspace() ? " of the keyspace" : ""));
      }
      return new WriteBatch().deleteRange(KeyRange.prefix(start));
    }
  }
}
