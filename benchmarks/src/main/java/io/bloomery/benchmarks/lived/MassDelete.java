package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

/**
 * Does an idle store give back the space of deleted rows? The rows are loaded and left to settle,
 * and then deleted one by one, with no call to flush or compact. Bytes written are counted from the
 * first delete.
 */
record MassDelete(Scale scale) implements Script {
  private static final int ONE_KEPT_IN = 20;

  private int rows() {
    return scale.of(600_000);
  }

  private int kept() {
    return rows() / ONE_KEPT_IN;
  }

  @Override
  public String method() {
    return "Does space come back? 95% of "
        + count(rows())
        + " rows are deleted, and the store is left idle.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    try (ScratchStore store = opener.open()) {
      Caller caller = new Caller(store.engine(), Data.RANDOM);
      caller.load(rows());
      store.settle(scale.quiet());
      long spaceBefore = store.space();
      long writtenBefore = store.engine().tableBytesWritten();
      deleteMost(caller);
      store.awaitIdle(scale.quiet());
      figures.put("Deletes: space kept, %", 100.0 * store.space() / spaceBefore);
      figures.put(
          "Deletes: tables written, MB",
          (store.engine().tableBytesWritten() - writtenBefore) / 1e6);
      caller.expectOnly(kept(), row -> row >= 0 && row < rows() && row % ONE_KEPT_IN == 0);
    }
  }

  private void deleteMost(Caller caller) {
    for (int row = 0; row < rows(); row++) {
      if (row % ONE_KEPT_IN != 0) {
        caller.delete(row);
      }
    }
  }
}
