package io.bloomery.internal.base;

/**
 * Java has no prefetch instruction, but a read that nothing waits for does the same job: the
 * processor runs on while the memory arrives.
 */
public final class Prefetch {
  public static final int CACHE_LINE_BYTES = 64;
  private static final int PAGE_BYTES = 4096;
  private static final long UNLIKELY = 0x5DEECE66D2B7E151L;

  private Prefetch() {}

  /** Keeps the compiler from removing the reads behind {@code value}, and does nothing else. */
  public static void keep(long value) {
    if (value == UNLIKELY) {
      Thread.onSpinWait();
    }
  }

  /** Reads a word from each line of {@code words}, and returns their sum for {@link #keep}. */
  public static long touch(long[] words) {
    long sum = words[words.length - 1];
    for (int at = 0; at < words.length; at += CACHE_LINE_BYTES / Long.BYTES) {
      sum += words[at];
    }
    return sum;
  }

  /** Asks for the start of {@code data}, up to a page, all at once. */
  public static void all(byte[] data) {
    long sum = 0;
    for (int at = 0; at < Math.min(data.length, PAGE_BYTES); at += CACHE_LINE_BYTES) {
      sum = (sum << 1) ^ data[at];
    }
    keep(sum);
  }
}
