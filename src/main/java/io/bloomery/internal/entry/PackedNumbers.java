package io.bloomery.internal.entry;

import io.bloomery.internal.base.Bytes;
import java.util.function.IntToLongFunction;

/**
 * Numbers that are not negative, in one array. Each is kept as its distance from the least, in as
 * many bytes as the largest distance needs. Immutable.
 */
final class PackedNumbers {
  /** This object and the header of its array. */
  private static final int OBJECT_BYTES = 56;

  private final long least;
  private final int width;
  private final long mask;

  /** Padded, so that a whole long can be read where the last number starts. */
  private final byte[] bytes;

  /** Asks {@code numbers} twice for each index below {@code count}. */
  PackedNumbers(int count, IntToLongFunction numbers) {
    long min = Long.MAX_VALUE;
    long max = 0;
    for (int i = 0; i < count; i++) {
      long number = numbers.applyAsLong(i);
      min = Math.min(min, number);
      max = Math.max(max, number);
    }
    least = Math.min(min, max);
    width = Long.BYTES - Long.numberOfLeadingZeros(max - least) / Byte.SIZE;
    mask = width == Long.BYTES ? -1 : (1L << (Byte.SIZE * width)) - 1;
    bytes = new byte[Math.toIntExact((long) count * width + Long.BYTES)];
    for (int i = 0; i < count; i++) {
      // The low bytes come first, so the next number overwrites only zeros.
      Bytes.setLong(bytes, i * width, numbers.applyAsLong(i) - least);
    }
  }

  long get(int index) {
    return least + (Bytes.getLong(bytes, index * width) & mask);
  }

  int getInt(int index) {
    return (int) get(index);
  }

  long memoryBytes() {
    return OBJECT_BYTES + (long) bytes.length;
  }
}
