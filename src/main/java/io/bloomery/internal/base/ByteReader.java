package io.bloomery.internal.base;

import static io.bloomery.internal.base.MalformedException.require;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Reads what {@link ByteWriter} wrote. It trusts nothing: a field that runs past the end throws
 * {@link MalformedException} before anything is allocated for it. For one thread at a time.
 */
public final class ByteReader {
  private final byte[] data;
  private int position;
  private final int limit;

  public ByteReader(byte[] data, int from, int to) {
    this.data = data;
    this.position = from;
    this.limit = to;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return limit - position;
  }

  /** Passes over {@code length} bytes, and returns where they start. */
  public int skip(long length) {
    require(length >= 0 && length <= remaining(), "a field runs past the end");
    int start = position;
    position += (int) length;
    return start;
  }

  public int readByte() {
    return data[skip(1)] & 0xFF;
  }

  public int readInt() {
    return Bytes.getInt(data, skip(Integer.BYTES));
  }

  public long readLong() {
    return Bytes.getLong(data, skip(Long.BYTES));
  }

  public long[] readLongs(int count) {
    int start = skip((long) count * Long.BYTES);
    long[] values = new long[count];
    ByteBuffer.wrap(data, start, position - start)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(values);
    return values;
  }

  /** Reads a varint of at most nine bytes, which is never negative. */
  public long readVarint() {
    long value = 0;
    for (int shift = 0; shift < 63 && position < limit; shift += 7) {
      byte next = data[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new MalformedException("a varint does not end");
  }

  /** Reads a varint that must not exceed {@code max}. */
  public int readVarint(int max) {
    long value = readVarint();
    require(value <= max, "a count or length is too large");
    return (int) value;
  }

  /** Reads the length of a list whose items each take at least a byte of what remains. */
  public int readCount() {
    return readVarint(remaining());
  }

  public byte[] readSized() {
    int start = skip(readVarint());
    return Arrays.copyOfRange(data, start, position);
  }

  /** Reads a length that must not exceed {@code max}, and then that many bytes. */
  public byte[] readSized(int max) {
    int start = skip(readVarint(max));
    return Arrays.copyOfRange(data, start, position);
  }

  /** Reads a length, and returns a reader of that many bytes. */
  public ByteReader readPart() {
    int start = skip(readVarint());
    return new ByteReader(data, start, position);
  }

  public void requireEnd() {
    require(position == limit, "bytes follow the last field");
  }
}
