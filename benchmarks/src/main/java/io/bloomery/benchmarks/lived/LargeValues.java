package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

import java.util.SplittableRandom;

/** How long can one call take, when a writer outruns compaction? */
record LargeValues(Scale scale) implements Script {
  private int rows() {
    return scale.of(1_000_000);
  }

  private int gets() {
    return scale.of(200_000);
  }

  @Override
  public String method() {
    return count(rows())
        + " rows with random keys and values of 1,000 bytes are put as fast as one thread can,"
        + " after a warm-up on a store that is thrown away. "
        + count(gets())
        + " gets of random rows follow at once, beside any compaction that is still due. Then"
        + " the store is left idle. The target for the longest put is at most 4 times"
        + " RocksDB's.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    try (ScratchStore warmUp = opener.open()) {
      Caller caller = new Caller(warmUp.engine(), Data.LARGE);
      caller.load(rows() / 10);
      getRandom(caller, gets() / 10, rows() / 10);
    }
    try (ScratchStore store = opener.open()) {
      Caller caller = new Caller(store.engine(), Data.LARGE);
      figures.rate("Puts", rows(), caller.load(rows()));
      figures.tail("put", caller.putNanos());
      figures.rate("Gets", gets(), getRandom(caller, gets(), rows()));
      figures.tail("get", caller.getNanos());
      store.awaitIdle(scale.quiet());
      figures.put("Writer stalled, s", store.engine().upkeep().stallNanos() / 1e9);
      figures.written(store.engine().upkeep());
      figures.space(store.space());
      caller.expectOnly(0, rows());
    }
  }

  /** Returns the nanoseconds taken. */
  private static long getRandom(Caller caller, int gets, int rows) {
    SplittableRandom random = new SplittableRandom(1);
    long start = System.nanoTime();
    for (int i = 0; i < gets; i++) {
      caller.expectPresent(random.nextInt(rows));
    }
    return System.nanoTime() - start;
  }
}
