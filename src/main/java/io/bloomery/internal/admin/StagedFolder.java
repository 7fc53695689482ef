package io.bloomery.internal.admin;

import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.recovery.FolderGuard;
import java.io.IOException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/**
 * Builds a new store so that nobody can open a part of it.
 *
 * <p>A folder that exists may be a link or a mount point, or have its own owner, so it is filled
 * where it is. A marker keeps it from being opened until its manifest is there. A folder that does
 * not exist is filled in the same way under a name that ends in {@code .partial}, and then renamed.
 */
final class StagedFolder {
  private StagedFolder() {}

  /**
   * Has {@code contents} fill a folder, down to its manifest, and leaves that at {@code target}.
   *
   * @throws IllegalArgumentException if the target is occupied or lies inside the source
   */
  static void build(StoreFolder source, Path target, Consumer<StoreFolder> contents) {
    Disk disk = source.disk();
    Path path = target.toAbsolutePath().normalize();
    StoreFolder folder = new StoreFolder(disk, path);
    boolean isPrepared = disk.exists(path);
    if (isPrepared ? !holdsOnly(folder, Set.of()) : isBrokenLink(path)) {
      throw occupied(path);
    }
    if (withoutLinks(path).startsWith(withoutLinks(source.path()))) {
      throw new IllegalArgumentException(path + " is inside the store; name a folder outside it");
    }
    if (isPrepared) {
      fill(folder, contents);
    } else {
      fillBeside(folder, contents);
    }
    folder.syncRename(Objects.requireNonNullElse(path.getParent(), path));
  }

  private static void fillBeside(StoreFolder folder, Consumer<StoreFolder> contents) {
    Path path = folder.path();
    String name =
        path.getFileName() + "." + Long.toHexString(ThreadLocalRandom.current().nextLong());
    StoreFolder staged = new StoreFolder(folder.disk(), path.resolveSibling(name + ".partial"));
    try {
      FolderGuard.create(staged);
      fill(staged, contents);
      folder.rename(staged.path(), path);
    } catch (RuntimeException | Error e) {
      empty(staged, e);
      staged.discard(staged.path());
      throw e;
    }
  }

  private static void fill(StoreFolder folder, Consumer<StoreFolder> contents) {
    Disk.Lock lock = claim(folder);
    try {
      try {
        contents.accept(folder);
      } finally {
        lock.release();
      }
    } catch (RuntimeException | Error e) {
      empty(folder, e);
      throw e;
    }
    folder.discard(marker(folder));
    // A marker that came back would keep a repair out, should the manifest ever be lost.
    folder.disk().syncDirectory(folder.path());
  }

  /** Marks and locks a folder. Of two callers that both found it empty, only one gets it. */
  private static Disk.Lock claim(StoreFolder folder) {
    Disk disk = folder.disk();
    disk.create(marker(folder)).close();
    disk.syncDirectory(folder.path());
    Disk.Lock lock = disk.lock(folder.lock(), false);
    try {
      if (!holdsOnly(folder, Set.of(FolderGuard.UNFINISHED, StoreFolder.LOCK))) {
        throw occupied(folder.path());
      }
      return lock;
    } catch (RuntimeException | Error e) {
      lock.release();
      throw e;
    }
  }

  /** Takes a failed store out again. The marker outlasts every other file, even if this fails. */
  private static void empty(StoreFolder folder, Throwable failure) {
    Disk disk = folder.disk();
    try {
      folder.delete(folder.manifest());
      disk.syncDirectory(folder.path());
      for (String name : folder.list()) {
        if (name.endsWith(StoreFolder.TABLE_SUFFIX) && StoreFolder.numberOf(name) >= 0) {
          folder.delete(folder.path().resolve(name));
        }
      }
      folder.delete(folder.nextManifest());
      folder.delete(folder.lock());
      disk.syncDirectory(folder.path());
      folder.delete(marker(folder));
    } catch (StoreException e) {
      failure.addSuppressed(e);
    }
  }

  private static Path marker(StoreFolder folder) {
    return folder.path().resolve(FolderGuard.UNFINISHED);
  }

  private static boolean holdsOnly(StoreFolder folder, Set<String> names) {
    return folder.disk().isDirectory(folder.path())
        && folder.list().stream()
            .allMatch(name -> names.contains(name) || FolderGuard.isFurniture(name));
  }

  private static IllegalArgumentException occupied(Path path) {
    return new IllegalArgumentException(path + " is occupied; name a new or empty folder");
  }

  /** Returns whether a path that leads to nothing is there all the same. */
  private static boolean isBrokenLink(Path path) {
    try {
      Path unused = path.toRealPath(LinkOption.NOFOLLOW_LINKS);
      return true;
    } catch (IOException missing) {
      return false;
    }
  }

  /** Resolves the links in as much of an absolute path as exists. */
  private static Path withoutLinks(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException missing) {
      Path parent = path.getParent();
      return parent == null ? path : withoutLinks(parent).resolve(path.getFileName()).normalize();
    }
  }
}
