package io.bloomery.cli.flags;

import io.bloomery.Store;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.ManifestFile;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import io.bloomery.options.ReadMode;
import java.nio.file.Path;
import picocli.CommandLine.Mixin;

/** Opens the store that the arguments name, in the way that a command needs it. */
public final class StoreOpener extends FolderArgument {
  @Mixin ReadModeFlag reads;

  public Store openToRead() {
    return Store.open(path(), Options.builder().readOnly(true).readMode(reads.mode).build());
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

  /**
   * Returns the rule that a store keeps for new filters. Call it while the store is open, so that
   * it cannot change.
   */
  public static PrefixRule prefixRuleOf(Path folder) {
    return manifestOf(folder).settings().prefixes();
  }

  /** The same for the filter policy. */
  public static FilterPolicy filterPolicyOf(Path folder) {
    return manifestOf(folder).settings().filter();
  }

  private static Manifest manifestOf(Path folder) {
    Disk disk = new LocalDisk();
    return ManifestFile.read(disk, new StoreFolder(disk, folder).manifest());
  }
}
