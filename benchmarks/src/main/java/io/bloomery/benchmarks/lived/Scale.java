package io.bloomery.benchmarks.lived;

import java.time.Duration;

/**
 * How large the uses are, and how long they wait.
 *
 * @param divisor what the counts of the full form are divided by
 * @param quiet how long no work must be pending, for a store to count as idle
 * @param tick the same after the clock was moved, so that the store can notice what has expired
 * @param queueLimit when a queue is stopped, though some jobs are left
 */
public record Scale(int divisor, Duration quiet, Duration tick, Duration queueLimit) {
  /** Its tick outlasts the second in which Bloomery looks for timed work once. */
  public static final Scale FULL =
      new Scale(1, Duration.ofSeconds(3), Duration.ofMillis(1100), Duration.ofSeconds(30));

  public static final Scale QUICK =
      new Scale(20, Duration.ofMillis(100), Duration.ofMillis(20), Duration.ofSeconds(1));

  /** Scales a count of the full form. Ten are always left, so that every tenth has one. */
  int of(int count) {
    return Math.max(10, count / divisor);
  }
}
