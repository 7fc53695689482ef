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
  private static final int BYTES = 4096;
  private static final ThreadLocal<byte @Nullable [] @Nullable []> RETURNED = new ThreadLocal<>();

  private byte @Nullable [] @Nullable [] buffers;
  private @Nullable Thread reader;
  private int lent;

  /** Returns null once all are lent. */
  byte @Nullable [] lend() {
    if (buffers == null) {
      buffers = requireNonNullElseGet(RETURNED.get(), () -> new byte[COUNT][]);
      RETURNED.set(null);
      reader = Thread.currentThread();
    }
    if (lent == COUNT) {
      return null;
    }
    if (buffers[lent] == null) {
      buffers[lent] = new byte[BYTES];
    }
    return buffers[lent++];
  }

  /** Only for the scan's user. Anyone else who ends a scan may do so in the middle of a step. */
  void giveBack() {
    if (Thread.currentThread().equals(reader)) {
      reader = null;
      RETURNED.set(buffers);
    }
  }
}
