package io.bloomery.benchmarks.sections;

import static java.util.Objects.requireNonNull;

import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.jmh.Forks;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The reads that JMH times on the layered yardstick. */
final class Timings {
  private static final List<String> CASES = List.of("miss", "batch", "hit", "scan");
  private static final List<Variant> ENGINES = List.of(Variant.BLOOM, Variant.ROCKS_BLOOM);

  /** The cost of one operation. On several threads, the time is that of all of them together. */
  record Cost(Measure nanos, double allocatedBytes) {}

  private Timings() {}

  static List<Table> yardstick(Plan plan) {
    String note =
        Plan.count(plan.rows())
            + " rows, Bloom filters of 10 bits a key, and a warm 1 GiB cache. Reads search "
            + "five sorted runs, and a batch is 100 misses. "
            + method(plan)
            + " The engines take turns at those iterations.";
    Table times =
        compared("time", "Nanoseconds a key or row, on one thread", note, Table.Chart.BARS);
    Table pairs =
        compared(
            "time-two",
            "Nanoseconds a key or row, on two threads",
            "Elapsed time, divided by the operations of both threads.",
            Table.Chart.NONE);

    Table heap =
        new Table(
            "time-allocation",
            "Heap bytes allocated for a key or row",
            "Random keys. RocksDB's native allocation is not seen, and it fills the "
                + "caller's arrays.",
            "Case",
            Table.Chart.NONE);
    for (String name : CASES) {
      for (KeyShape shape : KeyShape.values()) {
        List<Cost> one = inTurns(plan, name, shape, 1);
        List<Cost> two = shape == KeyShape.RANDOM ? inTurns(plan, name, shape, 2) : List.of();
        for (int i = 0; i < ENGINES.size(); i++) {
          String engine = Variant.label(ENGINES.get(i).engine());
          times.put(row(name, shape), engine, one.get(i).nanos());
          if (!two.isEmpty()) {
            pairs.put(row(name, shape), engine, two.get(i).nanos());

            heap.put(name, engine, Math.rint(one.get(i).allocatedBytes() * 10) / 10);
          }
        }
      }
    }
    return List.of(times, pairs, heap);
  }

  static String method(Plan plan) {
    return "JMH times a read in one JVM, for "
        + plan.rounds().iterations()
        + " iterations of "
        + plan.rounds().millis()
        + " ms after "
        + warmups(plan)
        + " to warm up.";
  }

  static Cost read(
      Plan plan, String name, Variant variant, Rows rows, Settings settings, int threads) {
    // Built here, a store leaves no garbage or compiled write path in the JVM that times it.
    plan.yardstick(variant, rows, settings);
    plan.step(row(name, rows.shape()) + ", " + variant.label() + ", threads: " + threads);
    return costs(plan, Forks.options(name, variant.engine(), rows, settings), threads, 1).get(0);
  }

  /** Times both engines in one JVM, and returns their costs in the order of {@link #ENGINES}. */
  private static List<Cost> inTurns(Plan plan, String name, KeyShape shape, int threads) {
    Rows rows = plan.rows(shape);
    Settings settings = Variant.BLOOM.settings(Plan.CACHE_BYTES);
    ENGINES.forEach(variant -> plan.yardstick(variant, rows, settings));
    plan.step(row(name, shape) + ", threads: " + threads);
    ChainedOptionsBuilder options =
        Forks.options(name, Variant.BLOOM.engine(), rows, settings).param("takeTurns", "true");
    return costs(plan, options, threads, ENGINES.size());
  }

  private static List<Cost> costs(
      Plan plan, ChainedOptionsBuilder options, int threads, int engines) {
    TimeValue length = TimeValue.milliseconds(plan.rounds().millis());
    options
        .threads(threads)
        .warmupIterations(engines * warmups(plan))
        .warmupTime(length)
        .measurementIterations(engines * plan.rounds().iterations())
        .measurementTime(length)
        .addProfiler(GCProfiler.class);
    List<IterationResult> all =
        List.copyOf(run(options).getAggregatedResult().getIterationResults());
    List<Cost> costs = new ArrayList<>();
    for (int engine = 0; engine < engines; engine++) {
      List<Double> nanos = new ArrayList<>();
      List<Double> bytes = new ArrayList<>();
      for (int i = engine; i < all.size(); i += engines) {
        nanos.add(all.get(i).getPrimaryResult().getScore() / threads);
        bytes.add(
            requireNonNull(all.get(i).getSecondaryResults().get("gc.alloc.rate.norm")).getScore());
      }
      costs.add(new Cost(Measure.of(nanos), Measure.of(bytes).median()));
    }
    return costs;
  }

  private static int warmups(Plan plan) {
    return plan.quick() ? 4 : 6;
  }

  private static RunResult run(ChainedOptionsBuilder options) {
    try {
      return new Runner(options.verbosity(VerboseMode.SILENT).build()).runSingle();
    } catch (RunnerException e) {
      throw new IllegalStateException("a JMH case failed: " + e.getMessage(), e);
    }
  }

  private static Table compared(String id, String title, String note, Table.Chart chart) {
    return new Table(id, title, note, "Case", chart).withRatio(Variant.ROCKSDB, Variant.BLOOMERY);
  }

  private static String row(String name, KeyShape shape) {
    return name + ", " + shape.name().toLowerCase(Locale.ROOT) + " keys";
  }
}
