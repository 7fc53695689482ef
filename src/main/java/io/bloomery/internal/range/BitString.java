package io.bloomery.internal.range;

import java.util.Arrays;

/**
 * A growing string of bits, which can be read as a binary fraction: the first bit is worth a half,
 * and zeros follow the last for ever. For one thread, or for many once it no longer changes.
 */
final class BitString {
  /**
   * The bits fill each word from its top. The last word is spare, and stands for all later ones.
   */
  private long[] words;

  private int length;

  BitString() {
    this(new long[4], 0);
  }

  private BitString(long[] words, int length) {
    this.words = words;
    this.length = length;
  }

  BitString copy() {
    return new BitString(Arrays.copyOf(words, length / Long.SIZE + 3), length);
  }

  int length() {
    return length;
  }

  /** Appends {@code count} bits, up to 63, which {@code value} must fit in. */
  void append(long value, int count) {
    int word = length >>> 6;
    if (word + 3 > words.length) {
      words = Arrays.copyOf(words, 2 * words.length);
    }
    // Java shifts by the low six bits of the distance, so a shift that may be of 64 takes two
    // steps.
    long atTop = value << 1 << (63 - count);
    words[word] |= atTop >>> length;
    words[word + 1] = atTop << 1 << ~length;
    length += count;
  }

  /** Returns the 64 bits from {@code position} on. */
  long peek(int position) {
    int word = position >>> 6;
    return word >= words.length - 1
        ? words[words.length - 1]
        : (words[word] << position) | (words[word + 1] >>> 1 >>> ~position);
  }

  /** Returns {@code count} bits, up to 63, as a number. */
  long get(int position, int count) {
    return top(peek(position), count);
  }

  /** Returns the first {@code count} bits of a word, up to 63, as a number. */
  static long top(long word, int count) {
    return word >>> 1 >>> (63 - count);
  }

  /** Adds one in the last place. Some bit must be 0. */
  void increment() {
    long carry = Long.MIN_VALUE >>> (length - 1);
    for (int word = (length - 1) / Long.SIZE; carry != 0; word--) {
      words[word] += carry;
      carry = words[word] == 0 ? 1 : 0;
    }
  }

  /**
   * Makes this smaller by as little as can be, as 0.1 becomes 0.0111… with ones for ever. Some bit
   * must be 1, and nothing may be appended afterwards.
   */
  void stepDown() {
    int word = words.length - 1;
    while (words[word]-- == 0) {
      word--;
    }
  }

  /** Returns the first position at which the two differ, or the largest int if they never do. */
  int mismatch(BitString other) {
    int end = Long.SIZE * Math.max(words.length, other.words.length);
    for (int at = 0; at < end; at += Long.SIZE) {
      long difference = peek(at) ^ other.peek(at);
      if (difference != 0) {
        return at + Long.numberOfLeadingZeros(difference);
      }
    }
    return Integer.MAX_VALUE;
  }

  boolean isBelow(BitString other) {
    int differsAt = mismatch(other);
    return differsAt != Integer.MAX_VALUE && get(differsAt, 1) == 0;
  }
}
