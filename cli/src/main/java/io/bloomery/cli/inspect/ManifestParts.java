package io.bloomery.cli.inspect;

import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.ManifestFile;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.OptionalLong;

/** Lays out a manifest of any format: the store's settings, its logs and its tables. */
final class ManifestParts {
  private static final int FIRST_FORMAT = 1;
  private static final int LAST_FORMAT_WITHOUT_ID = 2;

  private ManifestParts() {}

  static Layout of(Disk disk, Path path) {
    byte[] bytes = ManifestFile.bytesOf(disk, path);
    Manifest manifest = ManifestFile.parse(bytes, path);
    int version = ManifestFile.versionOf(bytes);
    Layout layout = new Layout("manifest", OptionalLong.of(version));
    layout
        .part("store", 0, 0)
        .field("filter policy", manifest.settings().filter())
        .prefixRule(manifest.settings().prefixes())
        .field("compression", manifest.settings().compression())
        .field("next file number", manifest.nextFileNumber())
        .field("flushed sequence", manifest.flushedSequence());
    if (version > LAST_FORMAT_WITHOUT_ID) {
      layout.field("store id", HexFormat.of().toHexDigits(manifest.lineage().storeId()));
      manifest.lineage().backupSequence().ifPresent(last -> layout.field("backup sequence", last));
    }
    for (Manifest.LogFile log : manifest.logs()) {
      layout.part("log", log.number(), 0, 0).field("durable bytes", log.durableBytes());
    }
    for (int run = 0; run < manifest.runs().size(); run++) {
      for (Manifest.Listing table : manifest.runs().get(run).tables()) {
        layout
            .part("table", table.number(), 0, 0)
            .field("run", run)
            .field("level", manifest.runs().get(run).level())
            .field("size", table.fileBytes())
            .field("smallest key", table.smallestKey())
            .field("largest key", table.largestKey());
        if (version > FIRST_FORMAT) {
          layout.identity(table.identity()).field("range deletions", table.rangeDeletions());
        }
      }
    }
    return layout;
  }
}
