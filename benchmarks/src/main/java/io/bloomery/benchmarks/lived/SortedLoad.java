package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

import io.bloomery.benchmarks.engine.Defaults;
import io.bloomery.benchmarks.engine.Upkeep;

/** Are tables that overlap nothing moved down as they are, though compression made them small? */
record SortedLoad(Scale scale) implements Script {
  private int rows() {
    return scale.of(3_000_000);
  }

  @Override
  public String method() {
    return count(rows())
        + " rows with ascending keys are loaded, flushed and left to settle, with LZ4 in both"
        + " engines. Half of each value is random, and the rest is one byte, repeated.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    try (ScratchStore store = opener.open(Defaults.PLAIN.withLz4())) {
      Caller caller = new Caller(store.engine(), Data.COMPRESSIBLE);
      long nanos = caller.load(rows());
      store.settle(scale.quiet());
      Upkeep upkeep = store.engine().upkeep();
      figures.put(
          "Rewritten ÷ flushed (target: about 0)",
          (double) upkeep.compactionBytes() / upkeep.flushBytes());
      figures.megabytes("Flushed, MB", upkeep.flushBytes());
      figures.megabytes("Rewritten by compactions, MB", upkeep.compactionBytes());
      figures.space(store.space());
      figures.rate("Puts", rows(), nanos);
      figures.tail("put", caller.putNanos());
      caller.expectOnly(0, rows());
    }
  }
}
