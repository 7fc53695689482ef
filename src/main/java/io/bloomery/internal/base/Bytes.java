package io.bloomery.internal.base;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Numbers at fixed places in byte arrays, the order of keys, and checksums. */
public final class Bytes {
  public static final byte[] EMPTY = new byte[0];

  private static final VarHandle SHORT = view(short[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INT = view(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG = view(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle ORDERED_LONG = view(long[].class, ByteOrder.BIG_ENDIAN);

  private Bytes() {}

  private static VarHandle view(Class<?> type, ByteOrder order) {
    return MethodHandles.byteArrayViewVarHandle(type, order);
  }

  public static int getUnsignedShort(byte[] data, int offset) {
    return Short.toUnsignedInt((short) SHORT.get(data, offset));
  }

  public static void setShort(byte[] data, int offset, int value) {
    SHORT.set(data, offset, (short) value);
  }

  public static int getInt(byte[] data, int offset) {
    return (int) INT.get(data, offset);
  }

  public static void setInt(byte[] data, int offset, int value) {
    INT.set(data, offset, value);
  }

  public static long getLong(byte[] data, int offset) {
    return (long) LONG.get(data, offset);
  }

  public static void setLong(byte[] data, int offset, long value) {
    LONG.set(data, offset, value);
  }

  /**
   * Returns the first eight bytes of {@code data[from, to)} as a number, padded with zeros. If two
   * heads differ as unsigned numbers, the keys differ the same way; equal heads decide nothing.
   */
  public static long head(byte[] data, int from, int to) {
    if (to - from >= Long.BYTES) {
      return (long) ORDERED_LONG.get(data, from);
    }
    long head = 0;
    for (int i = from, shift = 56; i < to; i++, shift -= 8) {
      head |= (data[i] & 0xFFL) << shift;
    }
    return head;
  }

  /** Orders two keys as unsigned bytes. */
  public static int compare(byte[] a, byte[] b) {
    return compare(a, 0, a.length, b, 0, b.length);
  }

  /** Orders {@code a[aFrom, aTo)} and {@code b[bFrom, bTo)} as unsigned bytes. */
  public static int compare(byte[] a, int aFrom, int aTo, byte[] b, int bFrom, int bTo) {
    // Most comparisons end within a few words, sooner than the JDK's vector loop gets going.
    for (int word = 0; word < 6 && aTo - aFrom >= 8 && bTo - bFrom >= 8; word++) {
      long x = (long) ORDERED_LONG.get(a, aFrom);
      long y = (long) ORDERED_LONG.get(b, bFrom);
      if (x != y) {
        return Long.compareUnsigned(x, y);
      }
      aFrom += 8;
      bFrom += 8;
    }
    if (aTo - aFrom >= 8 && bTo - bFrom >= 8) {
      return Arrays.compareUnsigned(a, aFrom, aTo, b, bFrom, bTo);
    }
    for (; aFrom < aTo && bFrom < bTo; aFrom++, bFrom++) {
      if (a[aFrom] != b[bFrom]) {
        return Byte.compareUnsigned(a[aFrom], b[bFrom]);
      }
    }
    return (aTo - aFrom) - (bTo - bFrom);
  }

  /** Returns how many bytes two keys have in common at their start. */
  public static int sharedLength(byte[] a, byte[] b) {
    int mismatch = Arrays.mismatch(a, b);
    return mismatch < 0 ? a.length : mismatch;
  }

  /** Returns the first key after {@code key}, which is that key with a zero byte added. */
  public static byte[] successor(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  public static byte[] concat(byte[] first, byte[] second) {
    byte[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  public static byte[] min(byte[] a, byte[] b) {
    return compare(a, b) <= 0 ? a : b;
  }

  public static byte[] max(byte[] a, byte[] b) {
    return compare(a, b) >= 0 ? a : b;
  }

  /** Returns the CRC-32C of {@code data[from, to)}. */
  public static int checksum(byte[] data, int from, int to) {
    CRC32C crc = new CRC32C();
    crc.update(data, from, to - from);
    return (int) crc.getValue();
  }
}
