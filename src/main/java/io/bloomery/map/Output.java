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

  Output(int leastBytes) {
    bytes = new byte[leastBytes];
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

  byte[] bytes() {
    return bytes;
  }
}
