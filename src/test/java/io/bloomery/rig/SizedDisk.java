package io.bloomery.rig;

import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.WritableFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * Real files on a disk of a fixed size, which gives out whole blocks. A write that does not fit
 * fails, and is counted. Safe for many threads.
 */
public class SizedDisk extends UnsyncedDisk {
  private static final int BLOCK_BYTES = 4096;

  private final Map<Path, Long> sizes = new HashMap<>();
  private long freeBytes;
  private int overflows;

  public SizedDisk(long bytes) {
    freeBytes = bytes;
  }

  /** Returns how many writes did not fit. A store that keeps its reserve causes none. */
  public synchronized int overflows() {
    return overflows;
  }

  /** Makes the disk larger, or smaller as if another program had written to it. */
  public synchronized void growBy(long bytes) {
    freeBytes += bytes;
  }

  @Override
  public synchronized long freeBytes(Path directory) {
    return freeBytes;
  }

  private synchronized void resize(Path file, long bytes) {
    long growth = inBlocks(bytes) - inBlocks(sizes.getOrDefault(file, 0L));
    if (growth > Math.max(0, freeBytes)) {
      overflows++;
      throw new StoreException("cannot write " + file + ": No space left on device");
    }
    freeBytes -= growth;
    sizes.put(file, bytes);
  }

  private static long inBlocks(long bytes) {
    return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
  }

  @Override
  protected void write(Path path, WritableFile file, byte[] data, int length) {
    synchronized (this) {
      resize(path, sizes.getOrDefault(path, 0L) + length);
    }
    file.append(data, length);
  }

  @Override
  public WritableFile create(Path file) {
    resize(file, 0);
    return super.create(file);
  }

  @Override
  public synchronized void rename(Path from, Path to) {
    super.rename(from, to);
    resize(to, 0);
    sizes.put(to, sizes.getOrDefault(from, 0L));
    sizes.remove(from);
  }

  @Override
  public synchronized void delete(Path path) {
    super.delete(path);
    resize(path, 0);
  }

  /**
   * Returns a disk as full as this one, with the files that a kill would leave, under {@code to}.
   */
  public synchronized SizedDisk afterKill(Path from, Path to) throws IOException {
    SizedDisk copy = new SizedDisk(freeBytes);
    for (Map.Entry<Path, Long> file : sizes.entrySet()) {
      if (Files.exists(file.getKey())) {
        Path target = to.resolve(from.relativize(file.getKey()));
        Files.createDirectories(target.getParent());
        Files.copy(file.getKey(), target);
        copy.sizes.put(target, file.getValue());
      }
    }
    return copy;
  }
}
