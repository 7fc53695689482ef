package io.bloomery.internal.admin;

import static io.bloomery.internal.disk.local.Permissions.withoutLinks;

import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.recovery.FolderGuard;
import io.bloomery.internal.recovery.UnfinishedFolder;
import java.io.IOException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Builds a new store so that nobody can open a part of it.
 *
 * <p>A folder that exists may be a link or a mount point, or have its own owner, so it is filled
 * where it is. A marker keeps it from being opened until its manifest is there. A folder that does
 * not exist is filled in the same way under a name that ends in {@code .partial}, and then renamed.
 */
final class StagedFolder {
  private static final Pattern STAGED = Pattern.compile(".+\\.[0-9a-f]{1,16}\\.partial");

  private StagedFolder() {}

  /**
   * Has {@code contents} fill a folder, down to its manifest, and leaves that at {@code target}.
   *
   * @throws IllegalArgumentException if the target is occupied or lies inside the source
   */
  static void build(StoreFolder source, Path target, Consumer<StoreFolder> contents) {
    Path path = target.toAbsolutePath().normalize();
    Disk disk = source.disk().forCopy(source.path(), path);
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
      // Their hard links would keep old tables on disk for ever.
      new UnfinishedFolder(staged).deleteAbandoned(STAGED);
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
    folder.discard(new UnfinishedFolder(folder).marker());
    // A marker that came back would keep a repair out, should the manifest ever be lost.
    folder.disk().syncDirectory(folder.path());
  }

  /** Marks and locks a folder. Of two callers that both found it empty, only one gets it. */
  private static Disk.Lock claim(StoreFolder folder) {
    Disk.Lock lock = new UnfinishedFolder(folder).claim();
    try {
      if (!holdsOnly(folder, Set.of(UnfinishedFolder.MARKER, StoreFolder.LOCK))) {
        throw occupied(folder.path());
      }
      return lock;
    } catch (RuntimeException | Error e) {
      lock.release();
      throw e;
    }
  }

  /** Takes a failed store out again. */
  private static void empty(StoreFolder folder, Throwable failure) {
    try {
      new UnfinishedFolder(folder).empty();
    } catch (StoreException e) {
      failure.addSuppressed(e);
    }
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
}
