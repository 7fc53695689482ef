package io.bloomery.filter;

import static io.bloomery.internal.base.Checks.given;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.internal.base.Checks;
import io.bloomery.internal.filter.KeyHash;

/** What all filters share: any kind of key becomes one hash, and a filter sees only that. */
abstract class KeyFilter {
  /** 8 GiB, in an array that every JVM can allocate. */
  static final long MAX_BITS = 1L << 36;

  /** Keys with the same 64-bit hash cannot be told apart, so rates far below this are fiction. */
  private static final double MIN_RATE = 1e-12;

  /** Adds a key. The class's description says what the result means. */
  public boolean add(byte[] key) {
    return addHash(hashOf(key));
  }

  /** Adds a string's UTF-8 bytes as a key. */
  public boolean add(String key) {
    return addHash(hashOf(key));
  }

  /** Adds a number's eight bytes, lowest first, as a key. */
  public boolean add(long key) {
    return addHash(KeyHash.of(key));
  }

  /** Returns false if the key is certainly absent, and true if it is probably present. */
  public boolean mightContain(byte[] key) {
    return hasHash(hashOf(key));
  }

  /** As {@link #mightContain(byte[])}, for a string. */
  public boolean mightContain(String key) {
    return hasHash(hashOf(key));
  }

  /** As {@link #mightContain(byte[])}, for a number. */
  public boolean mightContain(long key) {
    return hasHash(KeyHash.of(key));
  }

  abstract boolean addHash(long hash);

  abstract boolean hasHash(long hash);

  static long hashOf(byte[] key) {
    return KeyHash.of(given(key, "key"));
  }

  static long hashOf(String key) {
    return KeyHash.of(given(key, "key").getBytes(UTF_8));
  }

  /** Checks what a filter is to be sized for, and returns the keys to plan with. */
  static long plannedKeys(long keys, double rate) {
    if (!(rate >= MIN_RATE && rate < 1)) {
      throw new IllegalArgumentException(
          "rate must be at least " + MIN_RATE + " and below 1, but is " + rate);
    }
    return Math.max(1, Checks.inRange(keys, 0, Long.MAX_VALUE, "keys"));
  }

  static void requireFit(double bits, long keys, double rate) {
    if (bits > MAX_BITS) {
      throw new IllegalArgumentException(
          keys + " keys at a rate of " + rate + " need more than the limit of 2^36 bits");
    }
  }
}
