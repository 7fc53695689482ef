package io.bloomery.benchmarks.jmh;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.yardstick.CheckedScan;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/**
 * Loads all rows into a fresh store. The clock runs until they are flushed and compaction is idle,
 * so an engine gains nothing by putting work off. The rows are then read back, untimed.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 1)
public class Puts {
  /** Enough for several flushes and a compaction, so that their code is compiled too. */
  private static final int WARMUP_ROWS = 600_000;

  private Rows rows;
  private Path directory;
  private Engine engine;

  @Setup(Level.Iteration)
  public void create(Parameters given, IterationParams iteration) {
    boolean warmup = iteration.getType() == IterationType.WARMUP;
    rows = new Rows(given.shape, warmup ? Math.min(given.rows, WARMUP_ROWS) : given.rows);
    directory = Stores.configured().scratch();
    Settings settings = Settings.forPuts(given.filter, given.bitsPerKey, given.cacheBytes);
    engine = given.engine.open(directory, settings);
  }

  @Benchmark
  public void put() {
    new Client(engine, rows, 0).load();
  }

  @TearDown(Level.Iteration)
  public void checkAndDelete() {
    try (Engine loaded = engine) {
      CheckedScan.checkAll(loaded, rows);
    } finally {
      Stores.delete(directory);
    }
  }
}
