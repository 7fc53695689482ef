package io.bloomery.internal.compression;

import static io.bloomery.internal.compression.Lz4Decoder.FULL_BYTE;
import static io.bloomery.internal.compression.Lz4Decoder.LONG_LENGTH;
import static io.bloomery.internal.compression.Lz4Decoder.MAX_DISTANCE;
import static io.bloomery.internal.compression.Lz4Decoder.MIN_MATCH;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;

/**
 * Packs values against one dictionary, for the {@link Lz4Decoder}. For one thread.
 *
 * <p>At each byte, hash tables name places where the next few bytes may have stood before. The
 * longest true match among them is taken. The tables are hints and are never cleared, since every
 * match is checked against the bytes.
 */
public final class Lz4Encoder {
  private static final int DICTIONARY_HASH_BITS = 14;
  private static final int RECENT_HASH_BITS = 12;
  private static final long FOUR_BYTES = 0xFFFF_FFFFL;

  /**
   * After each 32 bytes without a match, the search takes longer steps. Noise is passed quickly.
   */
  private static final int PATIENCE_BITS = 5;

  /** A match is extended backwards, so one of seven bytes is found from every fourth. */
  private static final int KEY_STEP = 4;

  /** Text such as hex has many matches that save nothing. A long one is given up after so many. */
  private static final int TRIAL_PROBES = 1 << 15;

  private final int dictionarySize;

  /** The dictionary, then the key, then the value: as a match sees them. */
  private final ByteWriter window;

  /** Places in the dictionary. Eight bytes tell its many like strings apart, and four find more. */
  private final char[] byEightBytes;

  private final char[] byFourBytes;

  /** Places in the key and the value. */
  private final int[] recent = new int[1 << RECENT_HASH_BITS];

  private int probes;

  public Lz4Encoder(Dictionary dictionary) {
    byte[] bytes = dictionary.bytes();
    dictionarySize = bytes.length;
    byEightBytes = new char[dictionarySize == 0 ? 0 : 1 << DICTIONARY_HASH_BITS];
    byFourBytes = byEightBytes.clone();
    window = new ByteWriter(dictionarySize + 1024);
    window.write(bytes, 0, dictionarySize);
    for (int at = dictionarySize - Long.BYTES; at >= 0; at--) {
      long word = Bytes.getLong(bytes, at);
      byEightBytes[hash(word, DICTIONARY_HASH_BITS)] = (char) at;
      byFourBytes[hash(word & FOUR_BYTES, DICTIONARY_HASH_BITS)] = (char) at;
    }
  }

  /** Fibonacci hashing: the top bits of the product depend on all of the word. */
  static int hash(long word, int bits) {
    return (int) ((word * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - bits));
  }

  /** Returns the work of the last {@link #pack}: at how many places it looked for a match. */
  public int probes() {
    return probes;
  }

  /** Names the key of the next value, which that value may repeat from. */
  public void follow(byte[] key, int from, int length) {
    window.truncate(dictionarySize);
    window.write(key, from, from + length);
    for (int at = window.size() - MIN_MATCH; at >= dictionarySize; at -= KEY_STEP) {
      recent[hash(Bytes.getInt(window.array(), at) & FOUR_BYTES, RECENT_HASH_BITS)] = at;
    }
  }

  /**
   * Appends {@code value[from, to)} to {@code out}, packed. Returns false, with anything appended,
   * if that would take over {@code maxBytes}, or a long start suggests so.
   */
  public boolean pack(byte[] value, int from, int to, ByteWriter out, int maxBytes) {
    if (to - from > Dictionary.MAX_VALUE_BYTES) {
      return writeSequences(value, from, from, to, out, maxBytes);
    }
    int start = window.size();
    window.write(value, from, to);
    window.reserve(Long.BYTES);
    return writeSequences(window.array(), 0, start, window.size(), out, maxBytes);
  }

  /** Packs {@code bytes[start, end)}, with matches from {@code history} on. */
  private boolean writeSequences(
      byte[] bytes, int history, int start, int end, ByteWriter out, int maxBytes) {
    int limit = out.size() + maxBytes;
    boolean hasDictionary = history < start && dictionarySize > 0;
    int last = Math.min(end - MIN_MATCH, bytes.length - Long.BYTES);
    int literals = start;
    int misses = 0;
    probes = 0;
    for (int at = start; at <= last; probes++) {
      long word = Bytes.getLong(bytes, at);
      int earliest = Math.max(history, at - MAX_DISTANCE);
      int slot = hash(word & FOUR_BYTES, RECENT_HASH_BITS);
      int match = recent[slot];
      recent[slot] = at;
      int length = matchLength(bytes, earliest, match, at, end);
      if (hasDictionary) {
        int other = byEightBytes[hash(word, DICTIONARY_HASH_BITS)];
        if (Bytes.getLong(bytes, other) != word) {
          other = byFourBytes[hash(word & FOUR_BYTES, DICTIONARY_HASH_BITS)];
        }
        int otherLength = matchLength(bytes, earliest, other, at, end);
        if (otherLength >= length) {
          match = other;
          length = otherLength;
        }
      }
      if (length < MIN_MATCH) {
        at += 1 + (misses++ >>> PATIENCE_BITS);
        continue;
      }
      while (at > literals && match > history && bytes[at - 1] == bytes[match - 1]) {
        at--;
        match--;
        length++;
      }
      if (at - literals > limit - out.size()) {
        return false;
      }
      writeLiterals(bytes, literals, at, length, out);
      int distance = out.skip(Short.BYTES);
      Bytes.setShort(out.array(), distance, at - match);
      writeMoreLength(length - MIN_MATCH, out);
      at += length;
      literals = at;
      misses = 0;
      if (probes > TRIAL_PROBES) {
        int room = limit - out.size();
        if ((long) room * (end - start) < (long) maxBytes * (end - at)) {
          return false; // What has been read has taken more than its share of the room.
        }
        out.reserve(room); // Growing by steps would hold two long arrays at once.
      }
    }
    if (end - literals > limit - out.size()) {
      return false;
    }
    if (literals < end) {
      writeLiterals(bytes, literals, end, MIN_MATCH, out);
    }
    return out.size() <= limit;
  }

  /**
   * Returns how many bytes from {@code at} on repeat those at {@code match}, or 0 if too few do.
   */
  private static int matchLength(byte[] bytes, int earliest, int match, int at, int end) {
    if (match < earliest || match >= at || Bytes.getInt(bytes, match) != Bytes.getInt(bytes, at)) {
      return 0;
    }
    int length = MIN_MATCH;
    while (at + length < end && at + length <= bytes.length - Long.BYTES) {
      long difference = Bytes.getLong(bytes, match + length) ^ Bytes.getLong(bytes, at + length);
      length += Long.numberOfTrailingZeros(difference) / Byte.SIZE;
      if (difference != 0) {
        break;
      }
    }
    return Math.min(length, end - at);
  }

  /** Writes the token too, which has the start of the length of the match that follows. */
  private static void writeLiterals(
      byte[] bytes, int from, int to, int matchLength, ByteWriter out) {
    out.writeByte(
        Math.min(to - from, LONG_LENGTH) << 4 | Math.min(matchLength - MIN_MATCH, LONG_LENGTH));
    writeMoreLength(to - from, out);
    out.write(bytes, from, to);
  }

  private static void writeMoreLength(int length, ByteWriter out) {
    for (int more = length - LONG_LENGTH; more >= 0; more -= FULL_BYTE) {
      out.writeByte(Math.min(more, FULL_BYTE));
    }
  }
}
