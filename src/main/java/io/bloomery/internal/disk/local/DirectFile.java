package io.bloomery.internal.disk.local;

import com.sun.nio.file.ExtendedOpenOption;
import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.DiskErrors;
import io.bloomery.internal.disk.ReadableFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * Reads past the operating system's cache. The device delivers only whole, aligned pages into
 * aligned native memory, so each read is widened to pages and then copied out.
 */
final class DirectFile implements ReadableFile {
  /** It must be a multiple of the file system's page size. */
  private static final int BUFFER_BYTES = 128 << 10;

  private static final Queue<ByteBuffer> SPARE_BUFFERS = new ArrayBlockingQueue<>(32);

  private final PositionalFile file;
  private final int pageBytes;

  DirectFile(Path path) {
    new PositionalFile(path).close(); // Throws for any cause that is not about direct I/O.
    try {
      pageBytes = checkedPageBytes(path, Files.getFileStore(path).getBlockSize());
    } catch (IOException e) {
      throw DiskErrors.cannot("find the block size for", path, e);
    }
    try {
      file =
          new PositionalFile(path, pageBytes, StandardOpenOption.READ, ExtendedOpenOption.DIRECT);
    } catch (StoreException e) {
      throw new StoreException(
          "the file system of "
              + path
              + " has no direct I/O; move the store to one that has, such as ext4 or XFS, or use ReadMode.POSITIONAL",
          e);
    }
  }

  static int checkedPageBytes(Path path, long pageBytes) {
    if (pageBytes <= 0 || BUFFER_BYTES % pageBytes != 0) {
      throw new StoreException(
          "ReadMode.DIRECT needs a file system with blocks of at most 128 KiB, and that of %s has %d bytes; use ReadMode.POSITIONAL"
              .formatted(path, pageBytes));
    }
    return (int) pageBytes;
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public byte[] read(long offset, int length) {
    byte[] data = new byte[length];
    ByteBuffer buffer = borrowBuffer();
    for (int done = 0; done < length; ) {
      int lead = (int) ((offset + done) % pageBytes);
      int wanted = Math.min(BUFFER_BYTES - lead, length - done);
      buffer.clear().limit((lead + wanted + pageBytes - 1) / pageBytes * pageBytes);
      file.readAtLeast(lead + wanted, buffer, offset + done - lead);
      buffer.get(lead, data, done, wanted);
      done += wanted;
    }
    SPARE_BUFFERS.offer(buffer);
    return data;
  }

  private static ByteBuffer borrowBuffer() {
    ByteBuffer spare = SPARE_BUFFERS.poll();
    return spare != null
        ? spare
        : ByteBuffer.allocateDirect(2 * BUFFER_BYTES).alignedSlice(BUFFER_BYTES);
  }

  @Override
  public void close() {
    file.close();
  }
}
