package io.bloomery.rig;

import io.bloomery.error.CorruptionException;
import io.bloomery.error.StoreException;
import io.bloomery.error.StoreLockedException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.FileBusyException;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.WritableFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.Lock;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A file system in memory that promises no more than {@link Disk} does. It can lose power, fail any
 * operation and run out of space, and its seed decides every outcome. It starts as an empty root
 * directory. For one thread.
 *
 * <p>Under {@link #windows Windows's rules} an open file cannot be deleted, renamed or replaced, a
 * rename or a delete may be refused for a moment, and a folder cannot be synced. As in NTFS's
 * journal, changes of names then reach the device in order, and a sync of any file takes them
 * along.
 */
public final class SimulatedDisk implements Disk {
  /** What can be watched and made to fail. */
  public enum Kind {
    OPEN,
    READ,
    LIST,
    LOCK,
    CLOSE,
    CREATE,
    WRITE,
    SYNC,
    RENAME,
    LINK,
    DELETE,
    CREATE_DIRECTORY,
    SYNC_DIRECTORY;

    /** Returns whether it can change what a crash leaves. */
    public boolean changesDisk() {
      return compareTo(CREATE) >= 0;
    }
  }

  /** One call. */
  public record Operation(Kind kind, Path path) {
    public boolean is(Kind wanted, String suffix) {
      return kind == wanted && path.toString().endsWith(suffix);
    }
  }

  private final SplittableRandom random;
  private final int pageBytes;
  private final SimulatedDirectory root;
  private final List<Operation> failures = new ArrayList<>();

  private final Set<Path> locks = new HashSet<>();

  private Predicate<Operation> fails = operation -> false;
  private long freeBytes = Long.MAX_VALUE / 2;
  private final List<Path> openFiles = new ArrayList<>();
  private boolean isWindows;
  private boolean wasJustBusy;

  /** The changes of names so far, and how many of them Windows has made durable. */
  private int changes;

  private int journaled;

  /** Pages are mostly far smaller than a real disk's, so that small writes tear too. */
  public SimulatedDisk(long seed) {
    this(new SplittableRandom(seed), 16 << Math.floorMod(seed, 7), new SimulatedDirectory());
  }

  private SimulatedDisk(SplittableRandom random, int pageBytes, SimulatedDirectory root) {
    this.random = random;
    this.pageBytes = pageBytes;
    this.root = root;
  }

  /** Returns an empty disk with Windows's rules. */
  public static SimulatedDisk windows(long seed) {
    SimulatedDisk disk = new SimulatedDisk(seed);
    disk.isWindows = true;
    return disk;
  }

  public boolean isWindows() {
    return isWindows;
  }

  /**
   * Asks {@code fails} before each operation. One that fails may still take effect, and a write may
   * do so in part. The predicate may take copies of this disk.
   */
  public void failWhen(Predicate<Operation> fails) {
    this.fails = fails;
  }

  /** Sets the room that is left. Writes use it up, and deleting a file gives its bytes back. */
  public void setFreeBytes(long freeBytes) {
    this.freeBytes = freeBytes;
  }

  /** Ends all failures, and makes room. */
  public void heal() {
    failWhen(operation -> false);
    setFreeBytes(Long.MAX_VALUE / 2);
  }

  /** Returns the operations that were made to fail or found no room, oldest first. */
  public List<Operation> failures() {
    return List.copyOf(failures);
  }

  /** Returns the number of open files and held locks. */
  public int handles() {
    return openFiles.size() + locks.size();
  }

  /** Returns a healthy copy with no handles, in which what is unsynced here is still unsynced. */
  public SimulatedDisk afterKill() {
    return copy(false);
  }

  /** Returns a healthy copy that has what was synced, and any part of the rest. */
  public SimulatedDisk afterPowerLoss() {
    return copy(true);
  }

  private SimulatedDisk copy(boolean powerLoss) {
    int last = isWindows && powerLoss ? random.nextInt(journaled, changes + 1) : changes;
    IntPredicate survives = isWindows ? order -> order <= last : order -> random.nextBoolean();
    Object names = copy(root, powerLoss ? survives : null, new IdentityHashMap<>());
    SimulatedDisk copy = new SimulatedDisk(random.split(), pageBytes, (SimulatedDirectory) names);
    copy.isWindows = isWindows;
    copy.changes = changes;
    copy.journaled = powerLoss ? changes : journaled;
    return copy;
  }

  /** {@code survives} judges each unsynced change of a name, and is null if the power stays on. */
  private Object copy(Object node, IntPredicate survives, IdentityHashMap<Object, Object> copies) {
    boolean powerLoss = survives != null;
    Object copy = copies.get(node);
    if (copy == null) {
      if (node instanceof SimulatedFile file) {
        copy = powerLoss ? file.afterPowerLoss(random) : file.afterKill();
      } else if (powerLoss) {
        copy = ((SimulatedDirectory) node).afterPowerLoss(survives, n -> copy(n, survives, copies));
      } else {
        copy = ((SimulatedDirectory) node).afterKill(n -> copy(n, null, copies));
      }
      copies.put(node, copy);
    }
    return copy;
  }

  /** Returns a copy of a file's bytes, without counting as an operation. */
  public byte[] bytesOf(Path file) {
    return file(file).bytes().clone();
  }

  /** Durably puts a file with these bytes in the place of any other, as damage would. */
  public void replace(Path file, byte[] bytes) {
    parent(file).change(++changes, null, name(file), new SimulatedFile(pageBytes, bytes.clone()));
    parent(file).sync();
  }

  @Override
  public ReadableFile open(Path path) {
    check(Kind.OPEN, path);
    if (!(find(path) instanceof SimulatedFile file)) {
      throw new CorruptionException(path, 0, "the file is missing");
    }
    return new Handle(path, file, false);
  }

  @Override
  public WritableFile create(Path path) {
    change(Kind.CREATE, path, () -> createOrEmpty(path));
    return new Handle(path, file(path), true);
  }

  private void createOrEmpty(Path path) {
    if (exists(path)) {
      file(path).empty();
    } else {
      parent(path).change(++changes, null, name(path), new SimulatedFile(pageBytes, new byte[0]));
    }
  }

  @Override
  public WritableFile append(Path path) {
    check(Kind.OPEN, path);
    return new Handle(path, file(path), true);
  }

  @Override
  public void rename(Path from, Path to) {
    if (!from.getParent().equals(to.getParent())) {
      throw new UnsupportedOperationException("renames between directories are not simulated");
    }
    if (!exists(from) || isOccupiedDirectory(to)) {
      throw new StoreException("cannot rename " + from + " to " + to);
    }
    requireUnheld(from, to);
    change(
        Kind.RENAME, from, () -> parent(from).change(++changes, name(from), name(to), find(from)));
  }

  @Override
  public boolean link(Path existing, Path link) {
    if (fails(Kind.LINK, link) || exists(link)) {
      return false;
    }
    parent(link).change(++changes, null, name(link), file(existing));
    return true;
  }

  @Override
  public void delete(Path path) {
    if (isOccupiedDirectory(path)) {
      throw new StoreException("cannot delete " + path + ": the folder is not empty");
    }
    requireUnheld(path);
    change(
        Kind.DELETE,
        path,
        () -> {
          Object node = find(path);
          if (node != null) {
            freeBytes += node instanceof SimulatedFile file ? file.bytes().length : 0;
            parent(path).change(++changes, name(path), null, node);
          }
        });
  }

  @Override
  public StoreFolder createTemporary(String prefix) {
    Path path = Sweeps.FOLDER.getRoot().resolve(prefix + changes);
    createDirectory(path);
    return new StoreFolder(this, path);
  }

  @Override
  public void createDirectory(Path path) {
    if (!isDirectory(path)) {
      change(
          Kind.CREATE_DIRECTORY,
          path,
          () -> parent(path).change(++changes, null, name(path), new SimulatedDirectory()));
    }
  }

  @Override
  public boolean syncDirectory(Path path) {
    if (!isWindows) {
      change(Kind.SYNC_DIRECTORY, path, directory(path)::sync);
    }
    return !isWindows;
  }

  @Override
  public long freeBytes(Path directory) {
    return freeBytes;
  }

  @Override
  public boolean exists(Path path) {
    return find(path) != null;
  }

  @Override
  public boolean isDirectory(Path path) {
    return find(path) instanceof SimulatedDirectory;
  }

  @Override
  public List<String> list(Path path) {
    check(Kind.LIST, path);
    return List.copyOf(directory(path).names().keySet());
  }

  @Override
  public Lock lock(Path path, boolean shared) {
    check(Kind.LOCK, path);
    if (locks.contains(path)) {
      throw new StoreLockedException(path + " is locked");
    }
    if (!shared && !exists(path)) {
      createOrEmpty(path);
    }
    locks.add(path);
    return () -> locks.remove(path);
  }

  /** The store's own handle is a fault of the store. Another program's is gone at the next try. */
  private void requireUnheld(Path... paths) {
    if (!isWindows) {
      return;
    }
    for (Path path : paths) {
      if (Stream.concat(openFiles.stream(), locks.stream())
          .anyMatch(open -> open.startsWith(path))) {
        throw new AssertionError(path + " is open, so Windows would not let it go");
      }
    }
    wasJustBusy = !wasJustBusy && random.nextInt(4) == 0;
    if (wasJustBusy) {
      throw new FileBusyException(paths[0] + " is open in another program", null);
    }
  }

  private boolean fails(Kind kind, Path path) {
    Operation operation = new Operation(kind, path);
    return fails.test(operation) && failures.add(operation);
  }

  private void check(Kind kind, Path path) {
    if (fails(kind, path)) {
      throw ioError(kind, path);
    }
  }

  private void change(Kind kind, Path path, Runnable effect) {
    boolean failed = fails(kind, path);
    if (!failed && freeBytes == 0 && (kind == Kind.CREATE || kind == Kind.CREATE_DIRECTORY)) {
      throw noSpace(kind, path);
    }
    if (!failed || random.nextBoolean()) {
      effect.run();
    }
    if (failed) {
      throw ioError(kind, path);
    }
  }

  private static StoreException ioError(Kind kind, Path path) {
    return new StoreException("cannot " + kind + " " + path + ": Input/output error");
  }

  private StoreException noSpace(Kind kind, Path path) {
    failures.add(new Operation(kind, path));
    return new StoreException("cannot " + kind + " " + path + ": No space left on device");
  }

  private Object find(Path path) {
    Path parent = path.getParent();
    if (parent == null) {
      return root;
    }
    return find(parent) instanceof SimulatedDirectory above ? above.names().get(name(path)) : null;
  }

  private boolean isOccupiedDirectory(Path path) {
    return find(path) instanceof SimulatedDirectory directory && !directory.names().isEmpty();
  }

  private SimulatedFile file(Path path) {
    if (find(path) instanceof SimulatedFile file) {
      return file;
    }
    throw new StoreException("there is no file " + path);
  }

  private SimulatedDirectory directory(Path path) {
    if (find(path) instanceof SimulatedDirectory directory) {
      return directory;
    }
    throw new StoreException("there is no folder " + path);
  }

  private SimulatedDirectory parent(Path path) {
    return directory(path.getParent());
  }

  private static String name(Path path) {
    return path.getFileName().toString();
  }

  private final class Handle implements ReadableFile, WritableFile {
    private final Path path;
    private final SimulatedFile file;
    private final boolean writable;
    private boolean closed;

    Handle(Path path, SimulatedFile file, boolean writable) {
      this.path = path;
      this.file = file;
      this.writable = writable;
      openFiles.add(path);
    }

    @Override
    public long size() {
      return file.bytes().length;
    }

    @Override
    public byte[] read(long offset, int length) {
      requireOpen();
      check(Kind.READ, path);
      if (offset < 0 || length < 0 || offset + length > size()) {
        // A real disk would first allocate whatever length a damaged file had asked for.
        throw new AssertionError("a read of " + length + " bytes at " + offset + " leaves " + path);
      }
      return Arrays.copyOfRange(file.bytes(), (int) offset, (int) offset + length);
    }

    @Override
    public void append(byte[] data, int length) {
      requireOpen();
      boolean failed = fails(Kind.WRITE, path);
      int done = (int) Math.min(freeBytes, failed ? random.nextInt(length + 1) : length);
      file.append(data, done);
      freeBytes -= done;
      if (failed || done < length) {
        throw failed ? ioError(Kind.WRITE, path) : noSpace(Kind.WRITE, path);
      }
    }

    @Override
    public void sync() {
      requireOpen();
      if (fails(Kind.SYNC, path)) {
        file.failSync(random);
        throw ioError(Kind.SYNC, path);
      }
      file.sync();
      if (isWindows) {
        root.syncWithAllBelow();
        journaled = changes;
      }
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        openFiles.remove(path);
        if (writable) {
          check(Kind.CLOSE, path);
        }
      }
    }

    private void requireOpen() {
      if (closed) {
        throw new AssertionError(path + " was used after its close");
      }
    }
  }
}
