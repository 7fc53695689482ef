package io.bloomery.internal.read;

import static java.util.Objects.requireNonNullElseGet;

import org.jspecify.annotations.Nullable;

/**
 * Arrays for the first blocks of one scan, which the thread's next scan uses again. They are still
 * in the processor's cache then, where a new array would have to come from memory.
 *
 * <p>Each is lent once, since an entry may point into its block until the scan ends.
 */
final class SpareBuffers {
  private static final int COUNT = 8;
  static final int BYTES = 4096;
  private static final ThreadLocal<byte @Nullable [] @Nullable []> RETURNED = new ThreadLocal<>();

  private byte @Nullable [] @Nullable [] buffers;
  private @Nullable Thread reader;
  private int lent;

  /** Returns null once all are lent. */
  byte @Nullable [] lend() {
    byte[] @Nullable [] own = buffers;
    if (own == null) {
      own = requireNonNullElseGet(RETURNED.get(), () -> new byte[COUNT][]);
      buffers = own;
      RETURNED.set(null);
      reader = Thread.currentThread();
    }
    if (lent == COUNT) {
      return null;
    }
    if (own[lent] == null) {
      own[lent] = new byte[BYTES];
    }
    return own[lent++];
  }

  /** Only for the scan's user. Anyone else who ends a scan may do so in the middle of a step. */
  void giveBack() {
    if (Thread.currentThread().equals(reader)) {
      reader = null;
      RETURNED.set(buffers);
    }
    buffers = null;
  }
}
