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
import java.util.List;
import java.util.Objects;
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
   * Returns the folder for a copy of {@code source}, on a disk that keeps it as private.
   *
   * @throws IllegalArgumentException if it lies inside the source
   */
  static StoreFolder outside(StoreFolder source, Path target) {
    Path path = target.toAbsolutePath().normalize();
    if (withoutLinks(path).startsWith(withoutLinks(source.path()))) {
      throw new IllegalArgumentException(path + " is inside the store; name a folder outside it");
    }
    return new StoreFolder(source.disk().forCopy(source.path(), path), path);
  }

  /**
   * Has {@code contents} fill a folder, down to its manifest, and leaves that at {@code folder}.
   *
   * @throws IllegalArgumentException if that is occupied
   */
  static void build(StoreFolder folder, Consumer<StoreFolder> contents) {
    Path path = folder.path();
    boolean isPrepared = folder.disk().exists(path);
    if (isPrepared ? !isFree(folder) : isBrokenLink(path)) {
      throw occupied(path);
    }
    if (isPrepared) {
      fill(folder, contents);
    } else {
      fillBeside(folder, contents);
    }
    folder.syncRename(Objects.requireNonNullElse(path.getParent(), path));
  }

  /**
   * As {@link #build}, but a new folder is filled where it is too. A job that is run again and
   * again then always finds what a killed run has left.
   */
  static void buildInPlace(StoreFolder folder, Consumer<StoreFolder> contents) {
    if (!isBrokenLink(folder.path())) {
      FolderGuard.create(folder);
    }
    build(folder, contents);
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
      cleanUp(new UnfinishedFolder(staged)::empty, e);
      staged.discard(staged.path());
      throw e;
    }
  }

  private static void fill(StoreFolder folder, Consumer<StoreFolder> contents) {
    UnfinishedFolder unfinished = new UnfinishedFolder(folder);
    Disk.Lock lock = claim(folder);
    try {
      contents.accept(folder);
    } catch (RuntimeException | Error e) {
      boolean isEmptied;
      try {
        // Under the lock, since the next caller may be making files of the same names.
        isEmptied = cleanUp(unfinished::deleteContents, e);
      } finally {
        lock.release();
      }
      if (isEmptied) {
        cleanUp(unfinished::unclaim, e);
      }
      throw e;
    }
    lock.release();
    folder.discard(unfinished.marker());
    // A marker that came back would keep a repair out, should the manifest ever be lost.
    folder.disk().syncDirectory(folder.path());
  }

  /** Marks and locks a folder. Of two callers that both found it empty, only one gets it. */
  private static Disk.Lock claim(StoreFolder folder) {
    Disk.Lock lock = new UnfinishedFolder(folder).claim();
    try {
      if (!isFree(folder)) {
        throw occupied(folder.path());
      }
      new UnfinishedFolder(folder).deleteContents();
      return lock;
    } catch (RuntimeException | Error e) {
      lock.release();
      throw e;
    }
  }

  /** Runs a step that takes a failed store out again, and returns whether it worked. */
  private static boolean cleanUp(Runnable step, Throwable failure) {
    try {
      step.run();
      return true;
    } catch (StoreException e) {
      failure.addSuppressed(e);
      return false;
    }
  }

  /** Returns whether a folder is empty, but for what a copy that was killed has left in it. */
  private static boolean isFree(StoreFolder folder) {
    if (!folder.disk().isDirectory(folder.path())) {
      return false;
    }
    List<String> names = folder.list();
    boolean isUnfinished = names.contains(UnfinishedFolder.MARKER);
    return names.stream()
        .allMatch(
            name ->
                FolderGuard.isFurniture(name) || (isUnfinished && UnfinishedFolder.mayHold(name)));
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
