package io.bloomery.benchmarks.sections;

import io.bloomery.Store;
import io.bloomery.benchmarks.engine.BloomeryEngine;
import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * Sends most misses to a tenth of the key range, and counts reads before and after grants follow.
 * The store is one sorted run of many tables, with Ribbon filters. An adapted figure is counted
 * after {@value #LEARNING_MISSES} misses. For the others, the store's executor is held so that no
 * grant moves.
 */
final class HotRange {
  private static final int TABLES = 64;
  private static final int LEARNING_MISSES = 500_000;
  private static final String EVEN = "Before adapting";
  private static final String ADAPTED = "Adapted";
  private static final String FIRST = "Hot range at 20–30%";
  private static final String MOVED = "Then moved to 70–80%";

  private final Plan plan;
  private final Rows rows;
  private final int misses;
  private final ExecutorService background = Executors.newSingleThreadExecutor();
  private final SplittableRandom random = new SplittableRandom(1);
  private final byte[] key = new byte[Rows.KEY_BYTES];
  private long missingRow;

  private HotRange(Plan plan) {
    this.plan = plan;
    this.rows = new Rows(KeyShape.RANDOM, Math.min(1_000_000, Math.max(100_000, plan.rows())));
    this.misses = plan.quick() ? 1_000_000 : 4_000_000;
    this.missingRow = rows.count();
  }

  static List<Table> run(Plan plan) {
    HotRange experiment = new HotRange(plan);
    try {
      return List.of(plan.inScratch(experiment::measure));
    } finally {
      experiment.background.shutdown();
    }
  }

  private Table measure(Path directory) {
    Options options =
        Options.builder()
            .filter(FilterPolicy.ribbon(Plan.BITS_PER_KEY))
            .blockCacheBytes(0)
            .memtableBytes(256 << 20)
            .tableBytes(rows.bytes() / TABLES)
            .autoCompaction(false)
            .executor(background)
            .build();
    Table table = emptyTable();
    try (Engine engine = new BloomeryEngine(Store.open(directory, options))) {
      plan.step("building one run of many tables");
      new Client(engine, rows, 0).put(0, rows.count());
      engine.compact();
      plan.step("counting reads before and after adapting");
      whileGrantsAreHeld(
          () -> {
            table.put(FIRST, EVEN, count(engine, 2));
            table.put(MOVED, EVEN, count(engine, 7));
          });
    }
    // Reopened, the store has forgotten that it has seen both ranges.
    try (Engine engine = new BloomeryEngine(Store.open(directory, options))) {
      table.put(FIRST, ADAPTED, learnAndCount(engine, 2));
      whileGrantsAreHeld(
          () -> table.put(MOVED, "Still adapted to the old range", count(engine, 7)));
      table.put(MOVED, ADAPTED, learnAndCount(engine, 7));
      return table;
    }
  }

  private Table emptyTable() {
    String note =
        Plan.count(rows.count())
            + " rows with Ribbon filters. 90% of misses fall in a tenth of the key range.";
    return new Table("adapt", "Blocks read for a miss", note, "Traffic", Table.Chart.NONE)
        .withRatio(EVEN, ADAPTED);
  }

  private void whileGrantsAreHeld(Runnable work) {
    Semaphore done = new Semaphore(0);
    Semaphore held = new Semaphore(0);
    background.execute(
        () -> {
          held.release();
          done.acquireUninterruptibly();
        });
    held.acquireUninterruptibly();
    try {
      work.run();
    } finally {
      done.release();
    }
  }

  private double learnAndCount(Engine engine, int hotTenth) {
    Counting.repeat(LEARNING_MISSES, () -> miss(engine, hotTenth));
    return count(engine, hotTenth);
  }

  private double count(Engine engine, int hotTenth) {
    return Counting.blocksEach(engine, misses, () -> miss(engine, hotTenth));
  }

  private void miss(Engine engine, int hotTenth) {
    boolean hot = random.nextInt(10) > 0;
    do {
      rows.key(missingRow++, key);
    } while ((tenthOf(key) == hotTenth) != hot);
    if (engine.contains(key)) {
      throw new IllegalStateException("a key that was never stored was found");
    }
  }

  private static int tenthOf(byte[] key) {
    return (Byte.toUnsignedInt(key[0]) * 256 + Byte.toUnsignedInt(key[1])) * 10 / 65_536;
  }
}
