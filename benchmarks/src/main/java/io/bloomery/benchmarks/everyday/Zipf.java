package io.bloomery.benchmarks.everyday;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Draws rows so that the one of rank r comes in proportion to 1 / r^{@value #EXPONENT}. */
final class Zipf {
  static final double EXPONENT = 0.99;

  /** A prime above any count of rows, so that multiplying by it maps ranks to rows one to one. */
  private static final long SCRAMBLER = 2_654_435_761L;

  private final double[] cumulativeWeights;

  Zipf(int rows) {
    cumulativeWeights = new double[rows];
    double sum = 0;
    for (int rank = 0; rank < rows; rank++) {
      sum += Math.pow(rank + 1, -EXPONENT);
      cumulativeWeights[rank] = sum;
    }
  }

  /**
   * Returns a row. The popular ones lie scattered, both in key order and in the order of the load.
   */
  long next(SplittableRandom random) {
    int rows = cumulativeWeights.length;
    int found =
        Arrays.binarySearch(cumulativeWeights, random.nextDouble(cumulativeWeights[rows - 1]));
    int rank = found >= 0 ? found : -found - 1;
    return rank * SCRAMBLER % rows;
  }
}
