package io.bloomery.internal.disk.lock;

import static java.util.Objects.requireNonNull;

import io.bloomery.error.StoreLockedException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.DiskErrors;
import io.bloomery.internal.disk.FileId;
import io.bloomery.internal.disk.FileSystemNeeds;
import io.bloomery.internal.disk.FolderLostException;
import io.bloomery.internal.disk.FreeSpace;
import java.io.IOException;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operating system's lock on a file, which has at most one holder in this JVM.
 *
 * <p>On POSIX systems a lock belongs to the process, and closing <em>any</em> descriptor of the
 * file drops it. So a second open in this JVM is answered from a table, and never opens the file.
 * Other code in the process may still open it, as when it zips the folder. So a writer takes the
 * lock again every second. For the time in between, a writer also names itself in the file, and
 * whoever gets the system's lock must respect that {@link LockOwner}.
 *
 * <p>A copy of this class in another class loader has a table of its own. The copies meet in the
 * system properties, where a holder keeps a claim for as long as it has the file open.
 */
public final class ProcessLock implements Disk.Lock {
  /** By the identity of the folder, which is the same under all its names. */
  private static final Set<FileId> HELD = ConcurrentHashMap.newKeySet();

  /**
   * The opens and closes of one folder take turns. An open may wait, so not all share a monitor.
   */
  private static final List<Object> MONITORS = Stream.generate(Object::new).limit(256).toList();

  /** Lock files that this JVM had locked with no claim, as when two folders link to one. */
  private static final Map<Object, LockFile> UNSAFE_TO_CLOSE = new ConcurrentHashMap<>();

  /** With less free space, the owner's line could take the last block that the manifest needs. */
  private static final long ROOM_FOR_A_LINE = 1 << 20;

  /** How many locks for writing this process has given up. */
  private static final AtomicLong CLOSES = new AtomicLong();

  /** A locked file, with the identity and the text that it keeps while the lock is ours. */
  private record Taken(LockFile file, FileId id, FileId.Source ids, String text, long closes) {}

  private final Path path;
  private final FileId folder;
  private final boolean shared;
  private @Nullable Taken taken;

  /** Kept, because another writer may have come and gone before the folder is put back. */
  private @Nullable String loss;

  private boolean isReleased;

  private ProcessLock(Path path, FileId folder, boolean shared) {
    this.path = path;
    this.folder = folder;
    this.shared = shared;
  }

  public static Disk.Lock acquire(Path path, boolean shared, FileId.Source ids) throws IOException {
    ProcessLock lock = new ProcessLock(path, FileId.of(folderOf(path)), shared);
    synchronized (monitorOf(lock.folder)) {
      if (HELD.contains(lock.folder)) {
        throw locked(path, "this process");
      }
      lock.taken = claimAndLock(path, shared, lock.folder, ids);
      HELD.add(lock.folder);
      return lock;
    }
  }

  private static Object monitorOf(FileId folder) {
    return MONITORS.get(Math.floorMod(folder.hashCode(), MONITORS.size()));
  }

  private static Path folderOf(Path lockFile) {
    return requireNonNull(lockFile.getParent());
  }

  private static String claimOn(FileId folder) {
    return "bloomery.lock." + System.identityHashCode(folder.fileSystem()) + "." + folder.key();
  }

  private static @Nullable Taken claimAndLock(
      Path path, boolean shared, FileId folder, FileId.Source ids) throws IOException {
    String claim = claimOn(folder);
    if (System.getProperties().putIfAbsent(claim, path.toString()) != null) {
      throw locked(path, "this process, through another class loader");
    }
    try {
      // A shared lock may not create the file, and no writer can be holding one that is not there.
      return shared && !Files.exists(path) ? null : take(path, shared, folder, ids);
    } catch (IOException | RuntimeException | Error e) {
      System.clearProperty(claim);
      throw e;
    }
  }

  private static Taken take(Path path, boolean shared, FileId folder, FileId.Source ids)
      throws IOException {
    Object parkedAs = List.of(folder, shared);
    LockFile file = UNSAFE_TO_CLOSE.remove(parkedAs);
    if (file == null) {
      file = LockFile.open(path, shared);
    }
    try {
      if (!file.tryLock(shared)) {
        throw locked(path, "another process");
      }
      Optional<Long> owner = LockOwner.stillHolding(file.text(), folder, path);
      if (owner.isPresent()) {
        throw locked(path, "another process, number " + owner.get());
      }
      Optional<String> unseen = LockOwner.outOfSight(file.text(), folder);
      if (unseen.isPresent() && !UnseenOwner.outwait(unseen.get(), file, shared)) {
        throw locked(path, "another process");
      }
      Taken taken =
          shared
              ? new Taken(file, ids.of(path), ids, file.text(), 0)
              : sign(file, path, folder, ids);
      file.openGate();
      return taken;
    } catch (OverlappingFileLockException e) {
      UNSAFE_TO_CLOSE.put(parkedAs, file);
      throw locked(path, "this process");
    } catch (IOException | RuntimeException | Error e) {
      file.close();
      throw e;
    }
  }

  /** A full disk must not stop the open. The line is then written once there is room. */
  private static Taken sign(LockFile file, Path path, FileId folder, FileId.Source ids)
      throws IOException {
    long closes = CLOSES.get();
    String line = LockOwner.line(folder, closes);
    try {
      file.setText(hasRoomForALine(path) ? line : "");
    } catch (IOException e) {
      Diagnostics.debug("could not name the owner in a lock file", e);
    }
    // Only now, since macOS gives an empty file on FAT another inode when it is written.
    return new Taken(file, ids.of(path), ids, file.text(), closes);
  }

  private static boolean hasRoomForALine(Path path) {
    return FreeSpace.in(folderOf(path)) >= ROOM_FOR_A_LINE;
  }

  private static StoreLockedException locked(Path path, String owner) {
    return new StoreLockedException(
        "the store in " + path.getParent() + " is locked: it is already open in " + owner);
  }

  /** Returns why the lock is not ours under its name, or null if it is. */
  private @Nullable String findLoss() throws IOException {
    if (!folder.isAt(folderOf(path))) {
      return "its folder was moved, deleted or replaced";
    } else if (taken != null && !taken.id().isAt(path, taken.ids())) {
      return "its lock file was deleted or replaced";
    } else if (taken != null && !taken.text().equals(taken.file().text())) {
      return "its lock was taken over";
    }
    return null;
  }

  /** Returns false if the lock has gone to another process, which is then told of the stop. */
  private boolean renew(Taken taken) throws IOException {
    if (!taken.file().renew()) {
      clearLine(taken);
      return false;
    }
    if ((taken.text().isEmpty() || taken.closes() != CLOSES.get())
        && FileSystemNeeds.isDefault(path)
        && hasRoomForALine(path)) {
      this.taken = sign(taken.file(), path, folder, taken.ids());
    }
    return true;
  }

  private void clearLine(Taken taken) throws IOException {
    if (!shared && taken.text().equals(taken.file().text())) {
      taken.file().setText("");
    }
  }

  private void unlock(Taken taken) {
    if (!shared) {
      CLOSES.incrementAndGet();
    }
    try {
      try {
        clearLine(taken);
      } finally {
        taken.file().close();
      }
    } catch (IOException e) {
      Diagnostics.debug("could not clear and close a lock file", e);
    }
  }

  @Override
  public synchronized void check() {
    if (isReleased) {
      throw new IllegalStateException("the store in " + path.getParent() + " is closed");
    }
    try {
      loss = loss != null ? loss : findLoss();
    } catch (IOException e) {
      throw DiskErrors.cannot("check the lock", path, e);
    }
    if (loss != null) {
      throw new FolderLostException(
          "the store in " + path.getParent() + " has stopped: " + loss + " while it was open");
    }
  }

  @Override
  public synchronized void renew() {
    check();
    try {
      if (!renew(requireNonNull(taken))) {
        loss = "its lock was taken over";
        check();
      }
    } catch (IOException e) {
      throw DiskErrors.cannot("lock", path, e);
    }
  }

  @Override
  public synchronized void release() {
    isReleased = true;
    synchronized (monitorOf(folder)) {
      HELD.remove(folder);
      try {
        if (taken != null) {
          unlock(taken);
        }
      } finally {
        System.clearProperty(claimOn(folder));
      }
    }
  }
}
