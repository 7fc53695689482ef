package io.bloomery.internal.admin;

import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.cache.BlockCache;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.lock.LockCheckingDisk;
import io.bloomery.internal.recovery.ExternalFileNumbers;
import io.bloomery.internal.recovery.FolderGuard;
import io.bloomery.internal.recovery.OwnFiles;
import io.bloomery.internal.recovery.UnfinishedFolder;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableFile;
import io.bloomery.internal.version.Manifest;
import io.bloomery.internal.version.Manifest.Listing;
import io.bloomery.internal.version.ManifestFile;
import io.bloomery.internal.version.Tree;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a folder a store of one moment, out of checked copies, or brings an earlier backup up to
 * that moment.
 *
 * <p>A backup changes as any store does. New tables come first, then one rename replaces the
 * manifest, and the old tables go last. So the folder holds a whole backup at every step. No file
 * is changed in place, since a user may have hard links to it.
 */
public final class Backup {
  /**
   * A backup that is opened for writing may merge, and number new tables. It counts from so far
   * ahead that the store will never give the same numbers to others.
   */
  private static final long NUMBER_GAP = 1_000_000_000;

  /** Hears how many of the bytes to copy have been copied. */
  public interface Progress {
    void report(long bytes, long totalBytes);
  }

  /** What one run did. */
  public record Summary(int tablesCopied, long bytesCopied, int tablesKept, int tablesRemoved) {}

  private final PinnedStore source;
  private final Progress progress;
  private int tablesCopied;
  private long bytesCopied;
  private int tablesKept;
  private int tablesRemoved;

  private Backup(PinnedStore source, Progress progress) {
    this.source = source;
    this.progress = progress;
  }

  public static Summary make(PinnedStore source, Path target, Progress progress) {
    Backup backup = new Backup(source, progress);
    StoreFolder folder = StagedFolder.outside(source.folder(), target);
    if (folder.disk().exists(folder.manifest())) {
      backup.update(folder);
    } else {
      StagedFolder.buildInPlace(
          folder, copy -> ManifestFile.write(copy, backup.fill(copy, List.of())));
    }
    Diagnostics.debug(() -> "made a backup of %s in %s".formatted(source, target));
    return new Summary(
        backup.tablesCopied, backup.bytesCopied, backup.tablesKept, backup.tablesRemoved);
  }

  private void update(StoreFolder unlocked) {
    // A stranger's store is not even locked.
    BackupGuard.checkStore(unlocked, read(unlocked), source);
    Disk.Lock lock = unlocked.disk().lock(unlocked.lock(), false);
    try {
      StoreFolder folder =
          new StoreFolder(
              new LockCheckingDisk(unlocked.disk(), unlocked.path(), lock), unlocked.path());
      Manifest earlier = read(folder);
      BackupGuard.checkAll(folder, earlier, source);
      replace(folder, earlier);
    } finally {
      lock.release();
    }
  }

  private static Manifest read(StoreFolder folder) {
    return ManifestFile.read(folder.disk(), folder.manifest());
  }

  private void replace(StoreFolder folder, Manifest earlier) {
    // A run that was killed may have left names unsynced, and files that take up room.
    FolderGuard.syncName(folder.disk(), folder.path());
    folder.syncRename(folder.path());
    Set<Path> earlierFiles = earlier.files(folder);
    Set<Path> useful = new HashSet<>(earlierFiles);
    source.tables().forEach(table -> useful.add(folder.table(table.properties().number())));
    deleteAllBut(folder, useful);

    Manifest next;
    try {
      next = fill(folder, earlier.tables());
      ManifestFile.stage(folder, next);
    } catch (RuntimeException | Error e) {
      try {
        deleteAllBut(folder, earlierFiles);
      } catch (StoreException later) {
        e.addSuppressed(later);
      }
      throw e;
    }
    ManifestFile.commit(folder); // If this fails, either manifest may be in force.

    Set<Path> obsolete = new HashSet<>(earlierFiles);
    obsolete.removeAll(next.files(folder));
    obsolete.forEach(folder::discard);
    tablesRemoved = obsolete.size() - earlier.logs().size();
  }

  private static void deleteAllBut(StoreFolder folder, Set<Path> kept) {
    Set<String> scraps =
        Set.of(StoreFolder.NEXT_TABLE, StoreFolder.NEXT_MANIFEST, UnfinishedFolder.MARKER);
    for (String name : folder.list()) {
      Path file = folder.path().resolve(name);
      if (!kept.contains(file)
          && (scraps.contains(name) || OwnFiles.isOwn(folder, name, mayBeUnflushed(name)))) {
        folder.delete(file);
      }
    }
  }

  /** Only that table is written under its own name, and so can be left barely begun. */
  private static boolean mayBeUnflushed(String name) {
    return name.endsWith(StoreFolder.TABLE_SUFFIX)
        && ExternalFileNumbers.includes(StoreFolder.numberOf(name));
  }

  /** Gives the folder every table that it lacks, and returns the manifest that lists them. */
  private Manifest fill(StoreFolder folder, List<Listing> earlier) {
    List<Table> missing = new ArrayList<>(source.tables());
    missing.removeIf(table -> find(folder, Listing.of(table)) != null);
    tablesKept = source.tables().size() - missing.size();
    long totalBytes = Tree.fileBytes(missing);
    long freeBytes = folder.disk().freeBytes(folder.path());
    if (totalBytes > freeBytes) {
      // Filling the disk to find that out would hurt the others who write to it.
      throw new StoreException(
          "no space left for the backup in %s: its new tables need %d bytes, and %d are free"
              .formatted(folder.path(), totalBytes, freeBytes));
    }
    missing.forEach(table -> copy(table, folder, totalBytes));
    return source.manifest(
        source.lineage().forBackup(source.sequence()), unflushed(folder, earlier), NUMBER_GAP);
  }

  /** Returns the released table if the folder has it, or else null. Its data is not read again. */
  private static @Nullable Table find(StoreFolder folder, Listing listing) {
    try {
      Table table = listing.open(folder, new BlockCache(0), 0);
      table.release();
      return table;
    } catch (CorruptionException missingOrDamaged) {
      return null;
    }
  }

  /** A table gets its name only once it is durable and checked, so a later run can trust it. */
  private void copy(Table table, StoreFolder folder, long totalBytes) {
    folder.copy(
        table.path(),
        folder.nextTable(),
        bytes -> {
          bytesCopied += bytes;
          progress.report(bytesCopied, totalBytes);
        });
    try {
      check(folder.disk(), folder.nextTable());
    } catch (CorruptionException inTheCopy) {
      check(folder.disk(), table.path()); // Throws if the fault is the store's, and names its file.
      throw inTheCopy;
    }
    folder.rename(folder.nextTable(), folder.table(table.properties().number()));
    tablesCopied++;
  }

  private static void check(Disk disk, Path table) {
    try (TableFile file = new TableFile(disk, table)) {
      new TableCheck(file).requireChecksums();
    }
  }

  /** Returns the table of the memtables, if they hold anything. The last run's may still do. */
  private List<Table> unflushed(StoreFolder folder, List<Listing> earlier) {
    for (Listing listing : earlier) {
      Table same = listing.number() == source.unflushedNumber() ? find(folder, listing) : null;
      if (same != null) {
        tablesKept++;
        return List.of(same);
      }
    }
    folder.delete(folder.table(source.unflushedNumber()));
    List<Table> written = source.writeUnflushed(folder);
    written.forEach(table -> check(folder.disk(), table.path()));
    tablesCopied += written.size();
    bytesCopied += Tree.fileBytes(written);
    return written;
  }
}
