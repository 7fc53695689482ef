package io.bloomery.options;

import io.bloomery.internal.base.Checks;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a scan visits, and their direction. Keys are ordered as unsigned bytes. The lower
 * bound is included and the upper bound is not, in either direction.
 *
 * <p>Immutable, and safe to share between threads. Arrays are copied on the way in and out. A null
 * argument throws {@link IllegalArgumentException}.
 */
public final class KeyRange {
  private final byte[] lower;
  private final byte @Nullable [] upper;

  private final boolean isReversed;

  private KeyRange(byte[] lower, byte @Nullable [] upper, boolean isReversed) {
    this.lower = lower;
    this.upper = upper;

    this.isReversed = isReversed;
  }

  /** Returns the range of all keys. */
  public static KeyRange all() {
    return from(new byte[0]);
  }

  /** Returns the range of {@code from} and all keys after it. */
  public static KeyRange from(byte[] from) {
    return new KeyRange(Checks.given(from, "from").clone(), null, false);
  }

  /**
   * Returns the range from {@code from} up to, but without, {@code toExclusive}. Equal bounds give
   * an empty range.
   *
   * @throws IllegalArgumentException if {@code from} is after {@code toExclusive}
   */
  public static KeyRange between(byte[] from, byte[] toExclusive) {
    byte[] lower = Checks.given(from, "from").clone();
    byte[] upper = Checks.given(toExclusive, "toExclusive").clone();
    if (Arrays.compareUnsigned(lower, upper) > 0) {
      throw new IllegalArgumentException(
          "from is after toExclusive; to scan backwards, give the lower bound first and call"
              + " reversed()");
    }
    return new KeyRange(lower, upper, false);
  }

  /**
   * Returns the range of keys that start with {@code prefix}. A scan of it, as of any range whose
   * keys share their start, asks prefix filters: see {@link Options.Builder#prefixDelimiter}.
   */
  public static KeyRange prefix(byte[] prefix) {
    byte[] lower = Checks.given(prefix, "prefix").clone();
    return new KeyRange(lower, firstKeyAfter(lower), false);
  }

  /** Adds one to the last byte that is not FF. If there is none, no key follows the prefix. */
  private static byte @Nullable [] firstKeyAfter(byte[] prefix) {
    for (int last = prefix.length - 1; last >= 0; last--) {
      if (prefix[last] != (byte) 0xFF) {
        byte[] after = Arrays.copyOf(prefix, last + 1);
        after[last]++;
        return after;
      }
    }
    return null;
  }

  /** Returns the same keys in the opposite direction. */
  public KeyRange reversed() {
    return new KeyRange(lower, upper, !isReversed);
  }

  /**
   * Returns the keys of this range from {@code key} on, in its direction. That never adds a key,
   * and may leave none.
   */
  public KeyRange startingAt(byte[] key) {
    byte[] own = Checks.given(key, "key").clone();
    return narrowedTo(isReversed ? successor(own) : own);
  }

  /**
   * As {@link #startingAt}, without {@code key} itself. Given the last key of one page, it returns
   * the range of the next.
   */
  public KeyRange after(byte[] key) {
    byte[] own = Checks.given(key, "key").clone();
    return narrowedTo(isReversed ? own : successor(own));
  }

  private static byte[] successor(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  /**
   * Moves the end at which a scan starts to {@code bound}, or as near to it as the range reaches.
   */
  private KeyRange narrowedTo(byte[] bound) {
    byte[] held =
        Arrays.compareUnsigned(bound, lower) < 0
            ? lower
            : upper != null && Arrays.compareUnsigned(bound, upper) > 0 ? upper : bound;
    if (Arrays.equals(held, isReversed ? upper : lower)) {
      return this;
    }
    return isReversed ? new KeyRange(lower, held, true) : new KeyRange(held, upper, false);
  }

  /** Returns the included lower bound. The empty key, which is the smallest, bounds nothing. */
  public byte[] lowerBound() {
    return lower.clone();
  }

  /** Returns the excluded upper bound, or null if there is none. */
  public byte @Nullable [] upperBound() {
    return upper == null ? null : upper.clone();
  }

  /** Returns whether a scan runs from the largest key to the smallest. */
  public boolean isReversed() {
    return isReversed;
  }

  /** Two ranges are equal if they have the same bounds and direction. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyRange that
        && Arrays.equals(lower, that.lower)
        && Arrays.equals(upper, that.upper)
        && isReversed == that.isReversed;
  }

  @Override
  public int hashCode() {
    return Objects.hash(Arrays.hashCode(lower), Arrays.hashCode(upper), isReversed);
  }

  @Override
  public String toString() {
    HexFormat hex = HexFormat.of();
    String end = upper == null ? "end" : "0x" + hex.formatHex(upper);
    return "[0x" + hex.formatHex(lower) + ", " + end + ")" + (isReversed ? " reversed" : "");
  }
}
