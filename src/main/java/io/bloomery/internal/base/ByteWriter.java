package io.bloomery.internal.base;

import java.util.Arrays;

/** A growing byte array to which fields are appended. For one thread at a time. */
public final class ByteWriter {
  private static final int MAX_VARINT_BYTES = 10;
  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

  private final int usualCapacity;
  private byte[] data;
  private int size;

  public ByteWriter(int usualCapacity) {
    this.usualCapacity = usualCapacity;
    this.data = new byte[usualCapacity];
  }

  /** Returns the backing array, which is valid up to {@link #size} and until the next append. */
  public byte[] array() {
    return data;
  }

  public int size() {
    return size;
  }

  /** Empties the writer, and gives back the memory that one unusually large use took. */
  public void clear() {
    size = 0;
    if (data.length > usualCapacity) {
      data = new byte[usualCapacity];
    }
  }

  /** Takes back all but the first {@code length} bytes. */
  public void truncate(int length) {
    size = length;
  }

  /** Appends {@code length} bytes for the caller to fill in, and returns where they start. */
  public int skip(int length) {
    reserve(length);
    size += length;
    return size - length;
  }

  /** Makes room for {@code length} more bytes in one step. */
  public void reserve(int length) {
    if (length > data.length - size) {
      // The slack keeps a small field after a huge one from copying the huge one again.
      int needed = Math.addExact(size, length + 64);
      long grown = Math.min(MAX_ARRAY_LENGTH, data.length * 3L / 2);
      data = Arrays.copyOf(data, (int) Math.max(needed, grown));
    }
  }

  public void writeByte(int value) {
    int at = skip(1);
    data[at] = (byte) value;
  }

  public void writeInt(int value) {
    int at = skip(Integer.BYTES);
    Bytes.setInt(data, at, value);
  }

  public void writeLong(long value) {
    int at = skip(Long.BYTES);
    Bytes.setLong(data, at, value);
  }

  public void writeLongs(long[] values) {
    reserve(Math.multiplyExact(values.length, Long.BYTES));
    for (long value : values) {
      writeLong(value);
    }
  }

  /** Returns how many bytes {@link #writeVarint} takes for {@code value}. */
  public static int varintBytes(long value) {
    return (Long.SIZE - Long.numberOfLeadingZeros(value | 1) + 6) / 7;
  }

  /** Appends seven bits a byte, lowest first, with the top bit set on all bytes but the last. */
  public void writeVarint(long value) {
    reserve(MAX_VARINT_BYTES);
    while ((value & ~0x7FL) != 0) {
      data[size++] = (byte) (value | 0x80);
      value >>>= 7;
    }
    data[size++] = (byte) value;
  }

  public void write(byte[] source, int from, int to) {
    int at = skip(to - from);
    System.arraycopy(source, from, data, at, to - from);
  }

  /** Appends the length as a varint, then the bytes. */
  public void writeSized(byte[] bytes) {
    writeVarint(bytes.length);
    write(bytes, 0, bytes.length);
  }
}
