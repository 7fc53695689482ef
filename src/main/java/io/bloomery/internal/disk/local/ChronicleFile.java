package io.bloomery.internal.disk.local;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.base.Uninterruptibly;
import io.bloomery.internal.disk.DiskErrors;
import io.bloomery.internal.disk.ReadableFile;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.core.OS;
import net.openhft.chronicle.core.io.BackgroundResourceReleaser;

/**
 * A file that is mapped into memory. Java 17 unmaps a file only when the collector runs, so a
 * deleted table would keep its disk space. Chronicle Bytes can unmap at once.
 *
 * <p>A read of an unmapped address would kill the JVM. That cannot happen here, because a reader
 * retains its table for each read, and a table closes its file only when nobody retains it.
 */
final class ChronicleFile implements ReadableFile {
  /** One mapping holds under 2 GiB, so a file is mapped in parts of this size. */
  private static final int PART_BYTES = 1 << 30;

  private final Path path;
  private final long size;
  private final List<BytesStore<?, ?>> parts = new ArrayList<>();
  private final long[] addresses;

  static ReadableFile open(Path path) {
    // Opening it plainly first gives the usual errors, and an empty file cannot be mapped.
    ReadableFile plain = new PositionalFile(path);
    if (plain.size() == 0) {
      return plain;
    }
    plain.close();
    boolean interrupted = Thread.interrupted();
    try {
      while (true) {
        try {
          return new ChronicleFile(path);
        } catch (ClosedChannelException e) {
          interrupted |= Thread.interrupted();
        }
      }
    } catch (IOException e) {
      throw DiskErrors.cannotOrBusy("map", path, e);
    } finally {
      Uninterruptibly.restore(interrupted);
    }
  }

  /** Chronicle's own mappings are rounded up past the file's end, which Windows refuses. */
  private ChronicleFile(Path path) throws IOException {
    this.path = path;
    // A mapping needs no descriptor once it is made.
    try (FileChannel channel = FileChannel.open(path)) {
      size = channel.size(); // Of this very file, since a writer may just have replaced a manifest.
      addresses = new long[(int) ((size + PART_BYTES - 1) / PART_BYTES)];
      for (int part = 0; part < addresses.length; part++) {
        long start = (long) part * PART_BYTES;
        parts.add(
            BytesStore.wrap(
                channel.map(
                    FileChannel.MapMode.READ_ONLY, start, Math.min(PART_BYTES, size - start))));
        addresses[part] = parts.get(part).addressForRead(0);
      }
    } catch (IOException | RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public byte[] read(long offset, int length) {
    byte[] data = new byte[length];
    readInto(data, offset, length);
    return data;
  }

  /** Copies the bytes out, so that they cannot change between their checksum and their use. */
  @Override
  public void readInto(byte[] data, long offset, int length) {
    if (offset < 0 || length > size - offset) {
      throw new CorruptionException(path, offset, "the file ends too early");
    }
    if (length > 0) {
      data[length - 1] = 0;
    }
    try {
      for (int done = 0; done < length; ) {
        int within = (int) ((offset + done) % PART_BYTES);
        int count = Math.min(length - done, PART_BYTES - within);
        OS.memory()
            .readBytes(addresses[(int) ((offset + done) / PART_BYTES)] + within, data, done, count);
        done += count;
      }
      if (length > 0 && data[length - 1] == 0) {
        collectFault(length); // The copy may have been cut short.
      }
    } catch (InternalError e) {
      throw new CorruptionException(path, offset, "the file was shortened, or the device failed");
    }
  }

  /**
   * Makes the JVM throw now for a read that has failed. If the file behind a mapping is gone, Java
   * 17 does not throw at the read. It throws an {@link InternalError} when the thread next calls
   * into the JVM's runtime, which may be anywhere in the user's program. Allocating an array of
   * arrays of unknown length is such a call, even in compiled code.
   */
  @SuppressWarnings("ReachabilityFenceUsage") // It only makes the array a thing that is used.
  private static void collectFault(int unknown) {
    Reference.reachabilityFence(new byte[unknown % 2][1]);
  }

  @Override
  public void close() {
    parts.forEach(BytesStore::releaseLast);
    // Chronicle leaves the unmapping to a thread of its own, unless someone waits for it.
    BackgroundResourceReleaser.releasePendingResources();
  }
}
