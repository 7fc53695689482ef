package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

/**
 * How long can one put take, when a writer outruns compaction? The writer waits for each put, so a
 * long stall is one sample: it shows in the longest put, and hardly in the 99.9th percentile.
 */
record LargeValues(Scale scale) implements Script {
  private int rows() {
    return scale.of(1_000_000);
  }

  @Override
  public String method() {
    return "How long can a put stall? One thread puts "
        + count(rows())
        + " values of 1 kB at full speed.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    try (ScratchStore warmUp = opener.open()) {
      new Caller(warmUp.engine(), Data.LARGE).load(rows() / 10);
    }
    try (ScratchStore store = opener.open()) {
      Caller caller = new Caller(store.engine(), Data.LARGE);
      caller.load(rows());
      figures.put(
          "Stalls: 99.9th percentile, µs", caller.putNanos().getValueAtPercentile(99.9) / 1e3);
      figures.longestPut("Stalls", caller.putNanos());
      caller.expectOnly(0, rows());
    }
  }
}
