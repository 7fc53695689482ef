package io.bloomery.benchmarks.lived;

import static io.bloomery.benchmarks.lived.Script.count;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.Upkeep;
import java.util.concurrent.CompletableFuture;

/** Can a writer go on while the whole store is being merged? */
record WritesDuringCompaction(Scale scale) implements Script {
  private int rows() {
    return scale.of(3_000_000);
  }

  @Override
  public String method() {
    return count(rows())
        + " rows with random keys are loaded, flushed and left to settle. Then one thread"
        + " compacts the whole store, while another puts new rows as fast as it can. The"
        + " stalled time is each engine's own count, less the time by which the last put"
        + " outlasted the compaction.";
  }

  @Override
  public void run(Opener opener, Figures figures) {
    try (ScratchStore store = opener.open()) {
      Engine engine = store.engine();
      new Caller(engine, Data.RANDOM).load(rows());
      store.settle(scale.quiet());
      Caller writer = new Caller(engine, Data.RANDOM);
      Upkeep before = engine.upkeep();
      long next = rows();
      long start = System.nanoTime();
      CompletableFuture<Long> compactionEnd = startCompaction(engine);
      try {
        do {
          writer.put(next++);
        } while (!compactionEnd.isDone());
      } finally {
        // The store must not be closed under the compaction, even if a put has failed.
        compactionEnd.join();
      }
      long writing = System.nanoTime() - start;
      long compacting = compactionEnd.join() - start;
      Upkeep upkeep = engine.upkeep().minus(before);
      long stalled = Math.max(0, upkeep.stallNanos() - (writing - compacting));
      figures.put(
          "Writer stalled, % of the compaction (target: at most 10)", 100.0 * stalled / compacting);
      figures.put("The compaction, s", compacting / 1e9);
      figures.rate("Puts", next - rows(), writing);
      figures.tail("put", writer.putNanos());
      figures.written(upkeep);
      writer.expectOnly(0, next);
    }
  }

  /** Compacts on a new thread. The result is the {@link System#nanoTime} at which it ended. */
  private static CompletableFuture<Long> startCompaction(Engine engine) {
    return CompletableFuture.supplyAsync(
        () -> {
          engine.compact();
          return System.nanoTime();
        },
        work -> new Thread(work, "full-compaction").start());
  }
}
