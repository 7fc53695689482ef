package io.bloomery.cli.flags;

import io.bloomery.Store;
import io.bloomery.options.Options;
import io.bloomery.options.ReadMode;
import java.nio.file.Path;
import picocli.CommandLine.Mixin;

/** Opens the store that the arguments name, in the way that a command needs it. */
public final class StoreOpener extends FolderArgument {
  @Mixin ReadModeFlag reads;

  public Store openToRead() {
    return openToRead(path(), reads.mode);
  }

  public static Store openToRead(Path folder, ReadMode mode) {
    return Store.open(folder, Options.builder().readOnly(true).readMode(mode).build());
  }

  public Store openOrCreate(Options options) {
    return Store.open(path(), options.toBuilder().readMode(reads.mode).build());
  }

  /** Opens for writing, but only a store that exists. */
  public Store openToChange(Options options) {
    return openOrCreate(options.toBuilder().createIfMissing(false).build());
  }

  public ReadMode readMode() {
    return reads.mode;
  }
}
