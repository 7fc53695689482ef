package io.bloomery.internal.admin;

import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Manifest;
import java.util.HashMap;
import java.util.Map;

/** Refuses to replace a store that holds any write which the new backup would lack. */
final class BackupGuard {
  private BackupGuard() {}

  static void checkStore(StoreFolder folder, Manifest earlier, PinnedStore source) {
    if (earlier.lineage().backupSequence().isEmpty()) {
      throw refusal(folder, "holds a store that is not a backup");
    }
    if (earlier.lineage().storeId() != source.lineage().storeId()) {
      throw refusal(folder, "is not a backup of this store");
    }
  }

  /** For the holder of the folder's lock. */
  static void checkAll(StoreFolder folder, Manifest earlier, PinnedStore source) {
    checkStore(folder, earlier, source);
    if (earlier.flushedSequence() != earlier.lineage().backupSequence().orElseThrow()
        || earlier.logs().stream().anyMatch(log -> hasWrites(folder, log))) {
      throw refusal(folder, "has been written to since it was backed up");
    }
    if (earlier.flushedSequence() > source.sequence()) {
      throw refusal(folder, "holds later writes than this run would copy");
    }
    if (!source.lineage().agreesWith(earlier.lineage(), earlier.flushedSequence())) {
      throw refusal(folder, "holds writes that this store has lost or never had");
    }
    // Two copies of a store's folder give the same numbers to other tables, even with no write.
    Map<Long, Long> identities = new HashMap<>();
    earlier.tables().forEach(table -> identities.put(table.number(), table.identity()));
    for (Table table : source.tables()) {
      long identity = table.identity();
      if (identities.getOrDefault(table.properties().number(), identity) != identity) {
        throw refusal(folder, "is a backup of another copy of this store");
      }
    }
  }

  private static boolean hasWrites(StoreFolder folder, Manifest.LogFile log) {
    try (ReadableFile file = folder.disk().open(folder.log(log.number()))) {
      return file.size() > 0;
    }
  }

  private static IllegalArgumentException refusal(StoreFolder folder, String reason) {
    return new IllegalArgumentException(
        folder.path() + " " + reason + ", and is left as it is; name a new or empty folder");
  }
}
