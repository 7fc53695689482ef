package io.bloomery.internal.base;

import org.jspecify.annotations.Nullable;

/** Checks that refuse a bad argument by name. */
public final class Checks {
  private Checks() {}

  public static <T> T given(@Nullable T value, String name) {
    if (value == null) {
      throw new IllegalArgumentException(name + " must not be null");
    }
    return value;
  }

  public static long inRange(long value, long min, long max, String name) {
    if (value < min || value > max) {
      String allowed = max == Long.MAX_VALUE ? "at least " + min : "from " + min + " to " + max;
      throw new IllegalArgumentException(name + " must be " + allowed + ", but is " + value);
    }
    return value;
  }
}
