package io.bloomery.benchmarks.sections;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.yardstick.Rows;

/** Counts that the clock has no part in. */
final class Counting {
  private static final double MEMORY_TOLERANCE = 0.02;

  /** A filter is made of whole blocks, which shows in a small store. */
  private static final int ROUNDING_BYTES_PER_RUN = 256;

  private Counting() {}

  /** Returns the blocks that one call of {@code lookup} reads from files, on average. */
  static double blocksEach(Engine engine, int lookups, Runnable lookup) {
    return (double) engine.blocksReadBy(() -> repeat(lookups, lookup)) / lookups;
  }

  static void repeat(int times, Runnable work) {
    for (int i = 0; i < times; i++) {
      work.run();
    }
  }

  /**
   * Throws unless the filters take the memory that was asked for, since engines are compared at
   * equal memory. RocksDB sizes a Ribbon filter by a false positive rate, so it comes only close.
   */
  static void checkFilterMemory(Engine engine, Rows rows, double askedBits) {
    double bits = (double) engine.filterBytes() * Byte.SIZE / rows.count();
    double rounding = (double) ROUNDING_BYTES_PER_RUN * Byte.SIZE * engine.runs() / rows.count();
    if (Math.abs(bits - askedBits) > MEMORY_TOLERANCE * askedBits + rounding) {
      throw new IllegalStateException(
          "the filters take " + bits + " bits a key, and not " + askedBits);
    }
  }
}
