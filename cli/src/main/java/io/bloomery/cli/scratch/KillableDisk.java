package io.bloomery.cli.scratch;

import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.ForwardingDisk;
import io.bloomery.internal.disk.WritableFile;
import java.nio.file.Path;

/**
 * A disk that can be cut off from its store. From then on it refuses every change, so the files
 * stay just as a killed process would have left them, whatever the store still tries.
 */
public final class KillableDisk extends ForwardingDisk {
  private volatile boolean isKilled;

  public KillableDisk(Disk disk) {
    super(disk);
  }

  public void kill() {
    isKilled = true;
  }

  private void checkAlive() {
    if (isKilled) {
      throw new StoreException("the store has been killed");
    }
  }

  @Override
  public WritableFile create(Path file) {
    checkAlive();
    return guarded(super.create(file));
  }

  @Override
  public WritableFile append(Path file) {
    checkAlive();
    return guarded(super.append(file));
  }

  @Override
  public void rename(Path from, Path to) {
    checkAlive();
    super.rename(from, to);
  }

  @Override
  public boolean link(Path existing, Path link) {
    checkAlive();
    return super.link(existing, link);
  }

  @Override
  public void delete(Path path) {
    checkAlive();
    super.delete(path);
  }

  private WritableFile guarded(WritableFile file) {
    return new WritableFile() {
      @Override
      public void append(byte[] data, int length) {
        checkAlive();
        file.append(data, length);
      }

      @Override
      public void sync() {
        checkAlive();
        file.sync();
      }

      @Override
      public void close() {
        file.close();
      }
    };
  }
}
