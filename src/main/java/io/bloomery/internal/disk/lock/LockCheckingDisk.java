package io.bloomery.internal.disk.lock;

import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.ForwardingDisk;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.WritableFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.locks.Lock;

/**
 * A disk for the holder of a folder's lock. Files are reached by name, and the folder's name may
 * come to mean another store. So the lock is checked before each use of a name in the folder, and
 * after each step whose result the store will trust. Other paths pass unchecked.
 *
 * <p>A check and the call that it guards are two steps, and a folder can still be swapped in the
 * moment between them.
 */
public final class LockCheckingDisk extends ForwardingDisk {
  private final Path folder;
  private final Lock lock;

  /** Tables and logs whose deletion failed. Their names are never given to another file. */
  private final Set<Path> undeleted = new ConcurrentSkipListSet<>();

  public LockCheckingDisk(Disk disk, Path folder, Lock lock) {
    super(disk);
    this.folder = folder;
    this.lock = lock;
  }

  private void check(Path path) {
    if (folder.equals(path) || folder.equals(path.getParent())) {
      lock.check();
    }
  }

  @Override
  public ReadableFile open(Path path) {
    check(path);
    ReadableFile file = super.open(path);
    try {
      check(path);
    } catch (RuntimeException | Error e) {
      file.close();
      throw e;
    }
    return file;
  }

  @Override
  public WritableFile create(Path path) {
    check(path);
    return new CheckedFile(path, super.create(path));
  }

  @Override
  public WritableFile append(Path path) {
    check(path);
    return new CheckedFile(path, super.append(path));
  }

  @Override
  public void rename(Path from, Path to) {
    check(from);
    check(to);
    super.rename(from, to);
  }

  @Override
  public boolean link(Path existing, Path link) {
    check(existing);
    check(link);
    boolean linked = super.link(existing, link);
    check(existing);
    return linked;
  }

  @Override
  public void delete(Path path) {
    check(path);
    try {
      super.delete(path);
    } catch (StoreException e) {
      if (StoreFolder.numberOf(String.valueOf(path.getFileName())) >= 0) {
        undeleted.add(path);
      }
      throw e;
    }
  }

  /** Deletes the files that could not be deleted before, as when another program had them open. */
  public void retryDeletes() {
    for (Path file : List.copyOf(undeleted)) {
      try {
        delete(file);
        undeleted.remove(file);
      } catch (StoreException e) {
        Diagnostics.debug("still cannot delete a file that is no longer needed", e);
      }
    }
  }

  @Override
  public Disk forCopy(Path source, Path copy) {
    return new LockCheckingDisk(super.forCopy(source, copy), folder, lock);
  }

  @Override
  public void createDirectory(Path directory) {
    check(directory);
    super.createDirectory(directory);
  }

  @Override
  public boolean syncDirectory(Path directory) {
    check(directory);
    boolean isSynced = super.syncDirectory(directory);
    check(directory);
    return isSynced;
  }

  @Override
  public List<String> list(Path directory) {
    check(directory);
    return super.list(directory);
  }

  @Override
  public Lock lock(Path file, boolean shared) {
    check(file);
    return super.lock(file, shared);
  }

  private final class CheckedFile implements WritableFile {
    private final Path path;
    private final WritableFile file;
    private boolean hasGrown;

    CheckedFile(Path path, WritableFile file) {
      this.path = path;
      this.file = file;
    }

    /**
     * Only the first append needs a check. A new owner goes on with a log that is as long as the
     * manifest says, and never with one that has grown since.
     */
    @Override
    public void append(byte[] data, int length) {
      if (!hasGrown) {
        check(path);
        hasGrown = true;
      }
      file.append(data, length);
    }

    /** Synced bytes are durable only if the next open of this folder will find them. */
    @Override
    public void sync() {
      file.sync();
      check(path);
    }

    @Override
    public void close() {
      file.close();
    }
  }
}
