package io.bloomery.options;

import org.jspecify.annotations.Nullable;

/** Refuses a bad option by name. This package is at the bottom, and imports no internal class. */
final class Require {
  private Require() {}

  static <T> T given(@Nullable T option, String name) {
    if (option == null) {
      throw new IllegalArgumentException(name + " must not be null");
    }
    return option;
  }

  static long notNegative(long option, String name) {
    if (option < 0) {
      throw new IllegalArgumentException(name + " must be at least 0, but is " + option);
    }
    return option;
  }

  static long inRange(long option, long min, long max, String name) {
    if (option < min || option > max) {
      throw new IllegalArgumentException(
          name + " must be from " + min + " to " + max + ", but is " + option);
    }
    return option;
  }
}
