package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.Upkeep;

/** Does an idle store give back the space of deleted rows, and stop reading blocks for them? */
record MassDelete(Scale scale) implements Script {
  private static final int ONE_KEPT_IN = 20;

  private int rows() {
    return scale.of(600_000);
  }

  /** One deleted row is asked for beside each kept one, so early and late deletes count alike. */
  private int kept() {
    return rows() / ONE_KEPT_IN;
  }

  @Override
  public String method() {
    return count(rows())
        + " rows with random keys are loaded, flushed and left to settle. Then 95% are deleted"
        + " one by one, and the store is left idle, with no call to flush or compact. Then "
        + count(kept())
        + " different deleted keys are asked for. Blocks from the cache are counted with those"
        + " from files, so that the cache hides no read. Bytes written are counted from the"
        + " first delete. Deletes that are still in a memtable cost no block, but free no"
        + " space.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    try (ScratchStore store = opener.open()) {
      Caller caller = new Caller(store.engine(), Data.RANDOM);
      caller.load(rows());
      store.settle(scale.quiet());
      long spaceBefore = store.space();
      Upkeep before = store.engine().upkeep();
      long nanos = deleteMost(caller);
      store.awaitIdle(scale.quiet());
      long space = store.space();
      figures.put("Space kept, % (target: at most 12)", 100.0 * space / spaceBefore);
      figures.megabytes("Space before the deletes, MB", spaceBefore);
      figures.space(space);
      figures.written(store.engine().upkeep().minus(before));
      figures.rate("Deletes", rows() - kept(), nanos);

      Engine.Blocks blocks = store.engine().blocksNeededBy(() -> getDeleted(caller));
      figures.put(
          "Blocks for 100 deleted keys (target: at most 5)",
          100.0 * (blocks.fromFiles() + blocks.fromCache()) / kept());
      figures.put("Of those, read from files", 100.0 * blocks.fromFiles() / kept());
      figures.tail("get", caller.getNanos());
      caller.expectOnly(kept(), row -> row >= 0 && row < rows() && row % ONE_KEPT_IN == 0);
    }
  }

  private long deleteMost(Caller caller) {
    long start = System.nanoTime();
    for (int row = 0; row < rows(); row++) {
      if (row % ONE_KEPT_IN != 0) {
        caller.delete(row);
      }
    }
    return System.nanoTime() - start;
  }

  private void getDeleted(Caller caller) {
    for (int row = 1; row < rows(); row += ONE_KEPT_IN) {
      caller.expectAbsent(row);
    }
  }
}
