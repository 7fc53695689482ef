package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.Upkeep;

/**
 * What does one range deletion cost to write and to read past, and does the space come back
 * unasked?
 */
record DroppedRange(Scale scale) implements Script {
  private static final int GETS = 100;

  private int rows() {
    return scale.of(1_000_000);
  }

  /** A twentieth of the rows stays at each end. */
  private int from() {
    return rows() / 20;
  }

  private int to() {
    return rows() - from();
  }

  @Override
  public String method() {
    return count(rows())
        + " rows with ascending keys are loaded, flushed and left to settle. One `deleteRange`"
        + " then drops the middle nine tenths. The range is scanned at once, and 100 keys from all"
        + " over it are asked for. The store is then left idle, with no call to flush or compact."
        + " Blocks from the cache are counted with those from files. Bytes written are counted"
        + " from the deletion.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    try (ScratchStore store = opener.open()) {
      Engine engine = store.engine();
      Caller caller = new Caller(engine, Data.ASCENDING);
      caller.load(rows());
      store.settle(scale.quiet());
      long spaceBefore = store.space();
      long logBefore = engine.logBytes();
      Upkeep before = engine.upkeep();
      int runs = engine.runEntries().size();

      caller.deleteRange(from(), to());
      figures.put("Bytes logged (target: under 1,000)", (double) (engine.logBytes() - logBefore));
      figures.put(
          "Blocks for a scan of the range (target: at most 2 a run)",
          blocks(engine, () -> caller.expectNone(from(), to())));
      figures.put("Sorted runs before the deletion", runs);
      figures.put(
          "Blocks for 100 gets in the range (target: 0)", blocks(engine, () -> getDeleted(caller)));

      store.awaitIdle(scale.quiet());
      long space = store.space();
      figures.put("Space kept, % (a tenth of the rows is left)", 100.0 * space / spaceBefore);
      figures.megabytes("Space before the deletion, MB", spaceBefore);
      figures.space(space);
      figures.written(engine.upkeep().minus(before));
      caller.expectOnly(
          2L * from(), row -> row >= 0 && row < rows() && (row < from() || row >= to()));
    }
  }

  private static double blocks(Engine engine, Runnable reads) {
    Engine.Blocks blocks = engine.blocksNeededBy(reads);
    return (double) (blocks.fromFiles() + blocks.fromCache());
  }

  private void getDeleted(Caller caller) {
    for (long get = 0; get < GETS; get++) {
      caller.expectAbsent(from() + get * (to() - from()) / GETS);
    }
  }
}
