package io.bloomery.internal.recovery;

import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.StoreFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * A folder of tables that is no store: a copy that is being made, or temporary tables. A marker
 * keeps it from being opened, and its lock shows that its maker is still running.
 */
public record UnfinishedFolder(StoreFolder folder) {
  /** Beside a manifest, the marker means nothing. */
  public static final String MARKER = "UNFINISHED";

  public Path marker() {
    return folder.path().resolve(MARKER);
  }

  /** Marks and locks the folder. No table may be made in it without that lock. */
  public Disk.Lock claim() {
    folder.disk().create(marker()).close();
    folder.disk().syncDirectory(folder.path());
    return folder.disk().lock(folder.lock(), false);
  }

  /** Deletes a store's files. The marker outlasts all the others, even if this fails. */
  public void empty() {
    deleteContents();
    unclaim();
  }

  /** Deletes all but the marker and the lock file. */
  public void deleteContents() {
    folder.delete(folder.manifest());
    folder.disk().syncDirectory(folder.path());
    for (String name : folder.list()) {
      if (isTable(name)) {
        folder.delete(folder.path().resolve(name));
      }
    }
    folder.delete(folder.nextManifest());
  }

  /** Deletes those two, once the contents are gone and the lock is released. */
  public void unclaim() {
    folder.delete(folder.lock());
    folder.disk().syncDirectory(folder.path());
    folder.delete(marker());
  }

  public static boolean mayHold(String name) {
    return isTable(name)
        || List.of(MARKER, StoreFolder.LOCK, StoreFolder.NEXT_MANIFEST).contains(name);
  }

  /**
   * Deletes the folders with such {@code names} that killed processes have left beside this one.
   */
  public void deleteAbandoned(Pattern names) {
    Path parent = Objects.requireNonNull(folder.path().getParent());
    unlessItFails(
        () -> {
          for (String name : folder.disk().list(parent)) {
            if (names.matcher(name).matches()) {
              unlessItFails(() -> deleteIfAbandoned(parent.resolve(name)));
            }
          }
        });
  }

  private void deleteIfAbandoned(Path path) {
    Disk disk = folder.disk();
    UnfinishedFolder other = new UnfinishedFolder(new StoreFolder(disk, path));
    // Another user could put a link to any store in the place of their own folder.
    if (disk.isOwnedLike(path, folder.path())
        && disk.exists(other.marker())
        && disk.list(path).stream().anyMatch(UnfinishedFolder::isTable)) {
      disk.lock(other.folder.lock(), true).release(); // Throws while its maker is at work.
      // A maker that has just finished has left a manifest, or has renamed the folder.
      if (!disk.exists(other.folder.manifest()) && disk.exists(other.marker())) {
        other.empty();
        other.folder.delete(path);
      }
    }
  }

  private static void unlessItFails(Runnable step) {
    try {
      step.run();
    } catch (StoreException e) {
      Diagnostics.debug("leaving an unfinished folder where it is", e);
    }
  }

  private static boolean isTable(String name) {
    return name.equals(StoreFolder.NEXT_TABLE)
        || (name.endsWith(StoreFolder.TABLE_SUFFIX) && StoreFolder.numberOf(name) >= 0);
  }
}
