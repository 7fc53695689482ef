package io.bloomery.map;

import io.bloomery.options.KeyRange;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The stored keys that a view of a map has, and their direction. Unlike a {@link KeyRange}, it may
 * include or leave out either end. A null bound is no bound.
 */
record Bounds(@Nullable Bound low, @Nullable Bound high, boolean isDescending) {
  static final Bounds NONE = new Bounds(null, null, false);

  @SuppressWarnings("ArrayRecordComponent") // Bounds are never compared with equals.
  record Bound(byte[] key, boolean isInclusive) {
    /**
     * Returns whether {@code other} lets in no key that this keeps out.
     *
     * @param inward 1 for low bounds, and -1 for high ones
     */
    boolean covers(byte[] other, boolean otherIsInclusive, int inward) {
      int depth = inward * Arrays.compareUnsigned(other, key);
      return depth > 0 || (depth == 0 && (isInclusive || !otherIsInclusive));
    }
  }

  boolean contains(byte[] key) {
    return (low == null || low.covers(key, true, 1))
        && (high == null || high.covers(key, true, -1));
  }

  Bounds reversed() {
    return new Bounds(low, high, !isDescending);
  }

  /**
   * Returns the part from {@code from} to {@code to}, in this direction. Null keeps a bound.
   *
   * @throws IllegalArgumentException if that is not a part of this
   */
  Bounds between(@Nullable Bound from, @Nullable Bound to) {
    Bound newLow = narrowed(low, isDescending ? to : from, 1);
    Bound newHigh = narrowed(high, isDescending ? from : to, -1);
    if (newLow != null && newHigh != null && Arrays.compareUnsigned(newLow.key, newHigh.key) > 0) {
      throw new IllegalArgumentException("the view would start after its end");
    }
    return new Bounds(newLow, newHigh, isDescending);
  }

  private static @Nullable Bound narrowed(@Nullable Bound old, @Nullable Bound given, int inward) {
    if (given == null) {
      return old;
    }
    if (old != null && !old.covers(given.key, given.isInclusive, inward)) {
      throw new IllegalArgumentException("the bound is outside the range of this view");
    }
    return given;
  }

  private static Bound innerOf(@Nullable Bound old, Bound given, int inward) {
    return old == null || old.covers(given.key, given.isInclusive, inward) ? given : old;
  }

  /** Returns the part whose keys start with {@code prefix}, which may have none. */
  Bounds startingWith(byte[] prefix) {
    byte[] end = KeyRange.prefix(prefix).upperBound();
    return new Bounds(
        innerOf(low, new Bound(prefix, true), 1),
        end == null ? high : innerOf(high, new Bound(end, false), -1),
        isDescending);
  }

  /** Returns this part of {@code all}. Bounds that have crossed give an empty range. */
  KeyRange within(KeyRange all) {
    KeyRange ascending = from(low, from(high, all.reversed()).reversed());
    return isDescending ? ascending.reversed() : ascending;
  }

  private static KeyRange from(@Nullable Bound start, KeyRange range) {
    if (start == null) {
      return range;
    }
    return start.isInclusive ? range.startingAt(start.key) : range.after(start.key);
  }
}
