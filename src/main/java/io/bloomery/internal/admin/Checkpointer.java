package io.bloomery.internal.admin;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Lineage;
import io.bloomery.internal.version.ManifestFile;
import java.nio.file.Path;

/**
 * Makes a new store of one moment, quickly. Tables never change, so they are shared by hard links
 * where that is possible, and are not read.
 */
public final class Checkpointer {
  private Checkpointer() {}

  public static void make(PinnedStore source, Path target) {
    StagedFolder.build(StagedFolder.outside(source.folder(), target), copy -> fill(copy, source));
    for (Table table : source.tables()) {
      if (table.isDamaged()) {
        Diagnostics.warn(
            "the checkpoint in %s has the damage of %s; see Store.repair"
                .formatted(target, table.path()));
      }
    }
    Diagnostics.debug(() -> "made a checkpoint of %s in %s".formatted(source, target));
  }

  private static void fill(StoreFolder copy, PinnedStore source) {
    for (Table table : source.tables()) {
      copy.linkOrCopy(table.path(), copy.table(table.properties().number()));
    }
    ManifestFile.write(copy, source.manifest(Lineage.random(), source.writeUnflushed(copy), 0));
  }
}
