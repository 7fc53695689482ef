package io.bloomery.internal.disk;

import io.bloomery.error.CorruptionException;

/** An open file that no longer changes. Safe for many threads, but no read may race the close. */
public interface ReadableFile extends AutoCloseable {
  long size();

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
