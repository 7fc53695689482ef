package io.bloomery.rig;

import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.disk.WritableFile;
import java.nio.file.Path;

/** Passes every call on to another disk. Tests override what they want to watch or spoil. */
public class ForwardingDisk extends io.bloomery.internal.disk.ForwardingDisk {
  public ForwardingDisk(Disk disk) {
    super(disk);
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
    ReadableFile file = super.open(path);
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
    return watched(file, super.create(file));
  }

  @Override
  public WritableFile append(Path file) {
    return watched(file, super.append(file));
  }

  /** A copy is watched too. */
  @Override
  public Disk forCopy(Path source, Path copy) {
    return this;
  }

  /** Each of these disks has free space of its own. */
  @Override
  public Object volumeOf(Path directory) {
    return this;
  }
}
