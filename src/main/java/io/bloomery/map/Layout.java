package io.bloomery.map;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/**
 * The bytes of one type, in a form that others can follow. They sort as the values do, and those of
 * one value are never the start of another's. So when two records are compared as bytes, the first
 * component that differs decides, whatever comes after it.
 */
interface Layout {
  /** Returns the bytes of a value whose strings and arrays are empty. */
  int leastBytes();

  void write(Object value, Output out);

  Object read(ByteBuffer in);

  default byte[] encode(byte[] start, Object value) {
    Output out = new Output(start, leastBytes());
    write(value, out);
    return out.bytes();
  }

  /** Throws {@link IllegalArgumentException} unless the bytes are exactly one value. */
  default Object decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      Object value = read(in);
      if (in.hasRemaining()) {
        throw new IllegalArgumentException("it ends after " + in.position());
      }
      return value;
    } catch (BufferUnderflowException e) {
      throw new IllegalArgumentException("it needs more", e);
    }
  }
}
