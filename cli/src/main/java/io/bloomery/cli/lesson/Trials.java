package io.bloomery.cli.lesson;

import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** Measures a filter whose keys are numbers from 0 up. */
final class Trials {
  private static final int MISSING_KEYS = 1_000_000;

  private Trials() {}

  /** Asks for negative numbers, which were never added. */
  static double falsePositiveRate(LongPredicate mightContain) {
    return share(-MISSING_KEYS, 0, mightContain);
  }

  static double share(long from, long to, LongPredicate test) {
    return (double) LongStream.range(from, to).filter(test).count() / (to - from);
  }
}
