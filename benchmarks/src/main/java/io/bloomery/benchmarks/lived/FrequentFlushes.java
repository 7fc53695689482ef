package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

/** Are tiny tables merged, though their keys never overlap? */
record FrequentFlushes(Scale scale) implements Script {
  private int rows() {
    return scale.of(600);
  }

  @Override
  public String method() {
    return count(rows())
        + " rows with ascending keys are put, with a flush after each."
        + " Then the store is left idle.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    try (ScratchStore store = opener.open()) {
      Caller caller = new Caller(store.engine(), Data.ASCENDING);
      long start = System.nanoTime();
      for (int row = 0; row < rows(); row++) {
        caller.put(row);
        store.engine().flush();
      }
      long nanos = System.nanoTime() - start;
      store.awaitIdle(scale.quiet());
      figures.put("Tables at the end (target: at most 12)", (double) store.engine().tables());
      figures.written(store.engine().upkeep());
      figures.space(store.space());
      figures.rate("Puts with their flushes", rows(), nanos);
      caller.expectOnly(0, rows());
    }
  }
}
