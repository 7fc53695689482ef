package io.bloomery.internal.base;

import java.util.Arrays;

/**
 * Writes or reads a series of keys, each without the bytes that it shares with the one before.
 * Every sixteenth key is whole, so a small file cannot stand for a great deal of memory.
 */
public final class KeyChain {
  private static final int WHOLE_EVERY = 16;

  private final int maxLength;
  private byte[] previous = Bytes.EMPTY;
  private int count;

  /** A reader refuses keys over {@code maxLength}. */
  public KeyChain(int maxLength) {
    this.maxLength = maxLength;
  }

  public void write(ByteWriter out, byte[] key) {
    int shared = Bytes.sharedLength(nextBase(), key);
    out.writeVarint(shared);
    out.writeVarint(key.length - shared);
    out.write(key, shared, key.length);
    previous = key;
  }

  public byte[] read(ByteReader in) {
    int shared = in.readVarint(nextBase().length);
    byte[] rest = in.readSized(maxLength - shared);
    previous = Arrays.copyOf(previous, shared + rest.length);
    System.arraycopy(rest, 0, previous, shared, rest.length);
    return previous;
  }

  private byte[] nextBase() {
    return count++ % WHOLE_EVERY == 0 ? Bytes.EMPTY : previous;
  }
}
