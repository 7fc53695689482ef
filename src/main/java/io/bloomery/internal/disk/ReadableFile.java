package io.bloomery.internal.disk;

import io.bloomery.error.CorruptionException;

/**
 * An open file whose bytes no longer change, though a log may still grow. Safe for many threads,
 * but no read may race the close.
 */
public interface ReadableFile extends AutoCloseable {
  /** A table's footer, with its random identity, and the checksum of the block before it. */
  int TAIL_BYTES = 64;

  long size();

  /** Returns the last bytes, which with its size tell a file from any other. */
  default byte[] tail() {
    int length = (int) Math.min(TAIL_BYTES, size());
    return read(size() - length, length);
  }

  /**
   * Returns exactly {@code length} bytes from {@code offset}.
   *
   * @throws CorruptionException if the file ends before them
   */
  byte[] read(long offset, int length);

  /** As {@link #read}, into the start of an array that the caller has. */
  default void readInto(byte[] data, long offset, int length) {
    System.arraycopy(read(offset, length), 0, data, 0, length);
  }

  @Override
  void close();
}
