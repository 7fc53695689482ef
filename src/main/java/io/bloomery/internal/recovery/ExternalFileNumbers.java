package io.bloomery.internal.recovery;

/** Numbers for the tables that are written outside a store's folder, and so without its counter. */
public final class ExternalFileNumbers {
  /** No store counts this far from 1. */
  private static final long FIRST = 1_000_000_000_000_000L;

  /** The last stays below 2^53, so that readers of the tool's JSON get it exactly. */
  private static final long COUNT = 8 * FIRST;

  private ExternalFileNumbers() {}

  public static boolean includes(long number) {
    return number >= FIRST;
  }

  /** Returns the number for 64 random or hashed bits. */
  public static long from(long bits) {
    return FIRST + Long.remainderUnsigned(bits, COUNT);
  }
}
