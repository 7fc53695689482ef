package io.bloomery.internal.compression;

import static io.bloomery.internal.base.MalformedException.require;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.MalformedException;

/**
 * Unpacks Yann Collet's LZ4 block format, which is a list of sequences. Each has some literals,
 * which are bytes as they are, and then a match, which repeats bytes from some distance back.
 *
 * <pre>
 * token | more literal length | literals | distance, 2 bytes | more match length
 * </pre>
 *
 * <p>The token has four bits for each length. A match may reach back past the start of the value,
 * into its key and then into the dictionary. The last sequence may end after its literals.
 */
public final class Lz4Decoder {
  static final int MIN_MATCH = 4;
  static final int MAX_DISTANCE = 0xFFFF;

  /** A length of this much in the token goes on in further bytes, until one is not 255. */
  static final int LONG_LENGTH = 15;

  static final int FULL_BYTE = 255;

  private static final int WIDE = 2 * Long.BYTES;

  private final byte[] packed;
  private final int end;
  private int position;

  /** Reads {@code packed[from, to)}, once. */
  public Lz4Decoder(byte[] packed, int from, int to) {
    this.packed = packed;
    this.position = from;
    this.end = to;
  }

  /** Refuses a stated length that so few bytes cannot stand for, before it is allocated. */
  public static void checkLength(int length, int packedLength) {
    require(
        length > 0 && length <= (long) FULL_BYTE * packedLength,
        "packed bytes claim an impossible length");
  }

  /** As below, for bytes that were packed on their own. */
  public void unpack(byte[] out, int length) {
    unpack(Bytes.EMPTY, Bytes.EMPTY, 0, 0, out, length);
  }

  /**
   * Fills the first {@code length} bytes of {@code out}.
   *
   * @throws MalformedException unless the sequences give exactly so many
   */
  public void unpack(
      byte[] dictionary, byte[] key, int keyStart, int keyLength, byte[] out, int length) {
    int at = 0;
    while (position < end) {
      int token = packed[position++] & 0xFF;
      int literals = readLength(token >>> 4, length);
      require(literals <= Math.min(end - position, length - at), "packed literals are too long");
      copy(packed, position, out, at, literals, length);
      position += literals;
      at += literals;
      if (position == end) {
        break;
      }
      require(end - position >= Short.BYTES, "packed bytes end within a match");
      int from = at - Bytes.getUnsignedShort(packed, position);
      position += Short.BYTES;
      int count = MIN_MATCH + readLength(token & LONG_LENGTH, length);
      require(count <= length - at, "a packed match is too long");
      require(
          from < at && from >= -keyLength - dictionary.length, "a packed match repeats nothing");
      if (from + count <= -keyLength) {
        copy(dictionary, dictionary.length + keyLength + from, out, at, count, length);
      } else if (from >= 0 && from + WIDE <= at && count <= WIDE) {
        copy(out, from, out, at, count, length);
      } else {
        repeat(dictionary, key, keyStart, keyLength, from, out, at, count);
      }
      at += count;
    }
    require(at == length, "packed bytes are fewer than they claim");
  }

  /** Copies a match that does not lie in the dictionary alone. The value starts at place 0. */
  private static void repeat(
      byte[] dictionary,
      byte[] key,
      int keyStart,
      int keyLength,
      int from,
      byte[] out,
      int at,
      int count) {
    // Each step takes what one of the three has.
    for (int stop = at + count, step; at < stop; at += step) {
      if (from >= 0) {
        step = Math.min(stop - at, at - from); // A match that overlaps itself doubles each time.
        System.arraycopy(out, from, out, at, step);
      } else if (from >= -keyLength) {
        step = Math.min(stop - at, -from);
        System.arraycopy(key, keyStart + keyLength + from, out, at, step);
        from += step;
      } else {
        step = -keyLength - from;
        System.arraycopy(dictionary, dictionary.length - step, out, at, step);
        from += step;
      }
    }
  }

  private int readLength(int inToken, int max) {
    int length = inToken;
    for (boolean goesOn = inToken == LONG_LENGTH; goesOn; ) {
      require(position < end && length <= max, "a packed length does not end");
      int more = packed[position++] & 0xFF;
      length += more;
      goesOn = more == FULL_BYTE;
    }
    return length;
  }

  /**
   * Most copies are short, and two words are quicker than a call. What is too much is overwritten.
   */
  private static void copy(byte[] source, int from, byte[] out, int at, int count, int outLength) {
    if (count <= WIDE && from + WIDE <= source.length && at + WIDE <= outLength) {
      Bytes.setLong(out, at, Bytes.getLong(source, from));
      Bytes.setLong(out, at + Long.BYTES, Bytes.getLong(source, from + Long.BYTES));
    } else {
      System.arraycopy(source, from, out, at, count);
    }
  }
}
