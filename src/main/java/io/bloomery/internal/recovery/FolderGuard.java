package io.bloomery.internal.recovery;

import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.error.StoreNotFoundException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.options.Options;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Decides whether a folder may be opened as a store, and locks it. A refusal changes nothing. */
public final class FolderGuard {
  /** What a file system or a file manager leaves in an "empty" folder. */
  private static final Set<String> FURNITURE =
      Set.of(
          "lost+found",
          ".DS_Store",
          ".fseventsd",
          ".Spotlight-V100",
          ".Trashes",
          ".TemporaryItems",
          "desktop.ini",
          "Thumbs.db",
          "System Volume Information",
          "$RECYCLE.BIN");

  /** What the creation of a store leaves if it stops before the manifest. */
  private static final Set<String> BEGINNINGS = Set.of(StoreFolder.LOCK, StoreFolder.NEXT_MANIFEST);

  private FolderGuard() {}

  /** Locks the folder for a writer. A reader takes no lock, and gets a {@link PinnedFolder}. */
  public static Disk.Lock lock(StoreFolder folder, Options options) {
    if (mayCreate(options)) {
      create(folder);
      holdsStore(folder);
    } else {
      requireStore(folder);
    }
    return options.readOnly() ? PinnedFolder.of(folder) : folder.disk().lock(folder.lock(), false);
  }

  /**
   * On a drive of another system's format, macOS keeps a file's attributes in "._" and its name.
   */
  public static boolean isFurniture(String name) {
    return FURNITURE.contains(name) || name.startsWith("._");
  }

  static boolean mayCreate(Options options) {
    return options.createIfMissing() && !options.readOnly();
  }

  /** Throws unless the folder holds a store with a manifest. */
  static void requireStore(StoreFolder folder) {
    if (isMissing(folder)) {
      throw noStore(folder, "the folder does not exist");
    }
    if (!holdsStore(folder)) {
      throw noStore(folder, "the folder is empty");
    }
  }

  /** A folder behind one that may not be entered seems not to exist, and may well hold a store. */
  private static boolean isMissing(StoreFolder folder) {
    if (folder.disk().exists(folder.path())) {
      return false;
    }
    try {
      folder.list();
      return false;
    } catch (StoreException e) {
      if (e.getCause() instanceof AccessDeniedException) {
        throw e;
      }
      return true;
    }
  }

  /**
   * Creates a missing folder and its parents, durably.
   *
   * <p>An earlier open may have died after it made a parent and before it synced that parent's
   * name. A power loss could then remove the parent, with the store in it. Such a parent is empty,
   * so the name of the deepest existing parent is synced if it is empty.
   */
  public static void create(StoreFolder folder) {
    Disk disk = folder.disk();
    if (disk.exists(folder.path())) {
      return;
    }
    Path deepest = folder.path().getParent();
    while (deepest != null && !disk.exists(deepest)) {
      deepest = deepest.getParent();
    }
    if (deepest != null && disk.isDirectory(deepest) && mayBeNew(disk, deepest)) {
      syncName(disk, deepest);
    }
    folder.create();
  }

  /** A folder that may not be listed was not made by an open. */
  private static boolean mayBeNew(Disk disk, Path folder) {
    try {
      return disk.list(folder).isEmpty();
    } catch (StoreException e) {
      if (e.getCause() instanceof AccessDeniedException) {
        return false;
      }
      throw e;
    }
  }

  /** Makes the name of {@code folder} survive a power loss. */
  public static void syncName(Disk disk, Path folder) {
    Path parent = folder.getParent();
    if (parent != null) {
      disk.syncDirectory(parent);
    }
  }

  /** Returns true for a store and false for an empty folder, and throws for anything else. */
  static boolean holdsStore(StoreFolder folder) {
    if (folder.disk().exists(folder.path()) && !folder.disk().isDirectory(folder.path())) {
      throw noStore(folder, "it is not a folder");
    }
    List<String> names = folder.list();
    // A listing may miss the manifest while the store's owner is replacing it.
    if (names.contains(StoreFolder.MANIFEST) || folder.disk().exists(folder.manifest())) {
      return true;
    }
    if (names.contains(UnfinishedFolder.MARKER)) {
      throw noStore(folder, "a checkpoint, backup or repair into it has not finished");
    }
    if (names.contains("CURRENT") && names.stream().anyMatch(n -> n.startsWith("MANIFEST-"))) {
      throw somethingElse(folder, "it holds a RocksDB or LevelDB database");
    }
    boolean wasLocked = names.contains(StoreFolder.LOCK);
    if (names.stream().anyMatch(name -> isPartOfStore(folder, name, wasLocked))) {
      throw new CorruptionException(
          folder.manifest(), 0, "the file is missing, though the folder has tables or logs");
    }
    for (String name : names) {
      if (!isFurniture(name) && !BEGINNINGS.contains(name)) {
        throw somethingElse(folder, "it has no manifest, and holds other files such as " + name);
      }
    }
    return false;
  }

  /** An empty log proves nothing alone, but beside a lock file it is what a new store has. */
  private static boolean isPartOfStore(StoreFolder folder, String name, boolean wasLocked) {
    return OwnFiles.isNumbered(folder, name)
        && ((wasLocked && OwnFiles.isBarelyBegun(folder, name)) || OwnFiles.isProven(folder, name));
  }

  private static StoreNotFoundException noStore(StoreFolder folder, String reason) {
    return new StoreNotFoundException("there is no store in " + folder.path() + ": " + reason);
  }

  private static StoreNotFoundException somethingElse(StoreFolder folder, String reason) {
    return new StoreNotFoundException(folder.path() + " is not a Bloomery store: " + reason);
  }
}
