package io.bloomery.map;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The bytes of one key or value, as they are written. The array starts at the least size that they
 * can have, and grows by just what a string adds. So it is full at the end, and needs no copy.
 */
final class Output {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  private byte[] bytes;
  private int position;

  /** What is written follows {@code start}. */
  Output(byte[] start, int leastBytes) {
    bytes = Arrays.copyOf(start, start.length + leastBytes);
    position = start.length;
  }

  /** Returns {@code bytes} after {@code start}. Only if that is empty, it is the same array. */
  static byte[] join(byte[] start, byte[] bytes) {
    if (start.length == 0) {
      return bytes;
    }
    Output out = new Output(start, bytes.length);
    out.put(bytes, 0, bytes.length);
    return out.bytes;
  }

  void growBy(int more) {
    bytes = Arrays.copyOf(bytes, Math.addExact(bytes.length, more));
  }

  void put(int oneByte) {
    bytes[position++] = (byte) oneByte;
  }

  void putInt(int value) {
    INTS.set(bytes, position, value);
    position += Integer.BYTES;
  }

  void putLong(long value) {
    LONGS.set(bytes, position, value);
    position += Long.BYTES;
  }

  void put(byte[] from, int start, int end) {
    System.arraycopy(from, start, bytes, position, end - start);
    position += end - start;
  }

  @SuppressWarnings("deprecation") // It keeps the low byte of each character, which is all of it.
  void putAscii(String text) {
    text.getBytes(0, text.length(), bytes, position);
    position += text.length();
  }

  byte[] bytes() {
    return bytes;
  }
}
