package io.bloomery.benchmarks.jmh;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Filter;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rounds;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.benchmarks.yardstick.Yardstick;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Times a miss in Bloomery on the layered yardstick, with a warm cache that holds every block. */
@State(Scope.Thread)
public class Misses {
  private static final long CACHE_BYTES = 1L << 30;
  private static final int WARM_UPS = 6;

  @Param("5000000")
  public int rows;

  @Param public Filter filter = Filter.BLOOM;

  @Param("10")
  public double bitsPerKey;

  private Engine engine;
  private Client client;

  /** Returns the nanoseconds of a miss in a built store of random keys, timed in a new JVM. */
  public static Measure time(Yardstick store, Rounds rounds) {
    // The heap holds the block cache. It is touched first, so no page fault is timed.
    long cachedMib = Math.min(CACHE_BYTES, 2 * store.rows().bytes()) >> 20;
    long heapMib = cachedMib + (store.rows().count() < 1_000_000 ? 512 : 2048);
    TimeValue length = TimeValue.milliseconds(rounds.millis());
    Options options =
        new OptionsBuilder()
            .include(Misses.class.getName())
            .param("rows", Integer.toString(store.rows().count()))
            .param("filter", store.settings().filter().name())
            .param("bitsPerKey", Double.toString(store.settings().bitsPerKey()))
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .jvmArgs(
                "-Xms" + heapMib + "m",
                "-Xmx" + heapMib + "m",
                "-XX:+AlwaysPreTouch",
                "-D" + Stores.PROPERTY + "=" + store.stores().root())
            .warmupIterations(WARM_UPS)
            .warmupTime(length)
            .measurementIterations(rounds.iterations())
            .measurementTime(length)
            .timeout(TimeValue.hours(1))
            .verbosity(VerboseMode.SILENT)
            .shouldFailOnError(true)
            .build();
    try {
      return Measure.of(
          new Runner(options)
              .runSingle().getAggregatedResult().getIterationResults().stream()
                  .map(iteration -> iteration.getPrimaryResult().getScore())
                  .toList());
    } catch (RunnerException e) {
      throw new IllegalStateException("JMH could not time a miss: " + e.getMessage(), e);
    }
  }

  @Setup
  public void open() {
    Rows data = new Rows(KeyShape.RANDOM, rows);
    Settings settings = Settings.forFixedTree(filter, bitsPerKey, CACHE_BYTES);
    engine = new Yardstick(Stores.configured(), EngineKind.BLOOMERY, data, settings).open();
    client = new Client(engine, data, 0);
  }

  @Benchmark
  public void miss() {
    client.miss();
  }

  @TearDown
  public void close() {
    engine.close();
  }
}
