package io.bloomery.rig;

import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.WritableFile;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.Lock;

/** Passes every call on to another disk. Tests override what they want to watch or spoil. */
public class ForwardingDisk implements Disk {
  private final Disk disk;

  public ForwardingDisk(Disk disk) {
    this.disk = disk;
  }

  /** Stands between the store and each sync of a file. */
  protected void sync(Path path, WritableFile file) {
    file.sync();
  }

  /** Stands between the store and each append to a file. */
  protected void write(Path path, WritableFile file, byte[] data, int length) {
    file.append(data, length);
  }

  /** Stands between the store and each read of a file. */
  protected byte[] read(Path path, ReadableFile file, long offset, int length) {
    return file.read(offset, length);
  }

  private WritableFile watched(Path path, WritableFile file) {
    return new WritableFile() {
      @Override
      public void append(byte[] data, int length) {
        write(path, file, data, length);
      }

      @Override
      public void sync() {
        ForwardingDisk.this.sync(path, file);
      }

      @Override
      public void close() {
        file.close();
      }
    };
  }

  @Override
  public ReadableFile open(Path path) {
    ReadableFile file = disk.open(path);
    return new ReadableFile() {
      @Override
      public long size() {
        return file.size();
      }

      @Override
      public byte[] read(long offset, int length) {
        return ForwardingDisk.this.read(path, file, offset, length);
      }

      @Override
      public void close() {
        file.close();
      }
    };
  }

  @Override
  public WritableFile create(Path file) {
    return watched(file, disk.create(file));
  }

  @Override
  public WritableFile append(Path file) {
    return watched(file, disk.append(file));
  }

  @Override
  public void rename(Path from, Path to) {
    disk.rename(from, to);
  }

  @Override
  public boolean link(Path existing, Path link) {
    return disk.link(existing, link);
  }

  @Override
  public boolean hasOtherNames(Path file) {
    return disk.hasOtherNames(file);
  }

  @Override
  public void delete(Path path) {
    disk.delete(path);
  }

  @Override
  public StoreFolder createTemporary(String prefix) {
    return disk.createTemporary(prefix);
  }

  @Override
  public void createDirectory(Path directory) {
    disk.createDirectory(directory);
  }

  @Override
  public boolean syncDirectory(Path directory) {
    return disk.syncDirectory(directory);
  }

  @Override
  public long freeBytes(Path directory) {
    return disk.freeBytes(directory);
  }

  @Override
  public boolean exists(Path path) {
    return disk.exists(path);
  }

  @Override
  public boolean isDirectory(Path path) {
    return disk.isDirectory(path);
  }

  @Override
  public List<String> list(Path directory) {
    return disk.list(directory);
  }

  @Override
  public Lock lock(Path file, boolean shared) {
    return disk.lock(file, shared);
  }
}
