package io.bloomery.internal.recovery;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.table.TableProperties;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.Manifest.Listing;
import io.bloomery.internal.version.Manifest.LogFile;
import io.bloomery.internal.version.ManifestFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a store that may be damaged: those that its manifest lists or, if that cannot be
 * read, all that are in the folder.
 *
 * @param tables by number; the listing is empty where there is no manifest
 */
public record Inventory(
    @Nullable Manifest manifest,
    @Nullable CorruptionException manifestDamage,
    Map<Long, Optional<Listing>> tables,
    List<LogFile> logs) {

  /** Throws unless the folder holds a store, or what is left of one. */
  public static void requireStore(StoreFolder folder) {
    try {
      FolderGuard.requireStore(folder);
    } catch (CorruptionException noManifest) {
      Diagnostics.debug("looking at a store's files without its manifest", noManifest);
    }
  }

  public static Inventory take(StoreFolder folder) {
    Map<Long, Optional<Listing>> tables = new TreeMap<>();
    try {
      Manifest manifest = ManifestFile.read(folder.disk(), folder.manifest());
      manifest.tables().forEach(table -> tables.put(table.number(), Optional.of(table)));
      return new Inventory(manifest, null, tables, manifest.logs());
    } catch (CorruptionException damage) {
      numbers(folder, StoreFolder.TABLE_SUFFIX).forEach(n -> tables.put(n, Optional.empty()));
      List<LogFile> logs =
          numbers(folder, StoreFolder.LOG_SUFFIX).map(n -> new LogFile(n, 0)).toList();
      return new Inventory(null, damage, tables, logs);
    }
  }

  /** Returns the numbers of the files with this suffix that are not in the inventory. */
  public List<Long> unlisted(StoreFolder folder, String suffix) {
    return numbers(folder, suffix)
        .filter(number -> !tables.containsKey(number))
        .filter(number -> logs.stream().noneMatch(log -> log.number() == number))
        .toList();
  }

  /** Describes each log that an earlier recovery has kept. */
  public static List<CorruptionException> tornLogs(StoreFolder folder) {
    return folder.list().stream()
        .filter(name -> name.endsWith(StoreFolder.LOG_SUFFIX + StoreFolder.TORN_SUFFIX))
        .map(
            name ->
                new CorruptionException(
                    folder.path().resolve(name),
                    0,
                    "a recovery kept this log for its intact writes after a gap, which are not in the store; delete it once you have looked at them"))
        .toList();
  }

  private static Stream<Long> numbers(StoreFolder folder, String suffix) {
    return folder.list().stream()
        .filter(name -> name.endsWith(suffix) && OwnFiles.isNumbered(folder, name))
        .map(StoreFolder::numberOf)
        .sorted();
  }

  /**
   * Refuses a listed table with writes that the manifest has yet to see. It comes from a copy of
   * the store that went its own way, however well its name, size and keys fit.
   */
  public static void checkAge(Manifest manifest, Path table, TableProperties properties) {
    if (properties.lastSequence() > manifest.flushedSequence()) {
      throw new CorruptionException(table, 0, "it is newer than the table that the manifest lists");
    }
  }
}
