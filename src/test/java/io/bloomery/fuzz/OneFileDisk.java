package io.bloomery.fuzz;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.rig.UnsyncedDisk;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;

/** One file in memory, which answers to every name. */
final class OneFileDisk extends UnsyncedDisk {
  private byte[] bytes;

  OneFileDisk(byte[] bytes) {
    this.bytes = bytes;
  }

  StoreFolder folder() {
    return new StoreFolder(this, Path.of("store").toAbsolutePath());
  }

  byte[] bytes() {
    return bytes;
  }

  @Override
  public ReadableFile open(Path file) {
    return new ReadableFile() {
      @Override
      public long size() {
        return bytes.length;
      }

      @Override
      public byte[] read(long offset, int length) {
        // As on a real disk, the room is taken before the end of the file is met.
        byte[] read = new byte[length];
        if (offset > bytes.length - length) {
          throw new CorruptionException(file, offset, "the file ends early");
        }
        System.arraycopy(bytes, Math.toIntExact(offset), read, 0, length);
        return read;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public WritableFile create(Path file) {
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    return new WritableFile() {
      @Override
      public void append(byte[] data, int length) {
        written.write(data, 0, length);
      }

      @Override
      public void sync() {}

      @Override
      public void close() {
        bytes = written.toByteArray();
      }
    };
  }

  @Override
  public void rename(Path from, Path to) {}
}
