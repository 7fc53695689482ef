package io.bloomery.benchmarks.writing;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.PeerKind;
import io.bloomery.benchmarks.engine.PeerSettings;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Stores;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/**
 * Runs uses on each engine in turns, and sets their figures side by side.
 *
 * @param divisor what the rows of each use are divided by
 * @param rounds how often each engine runs each use; the tenfold load runs once
 */
public record Writing(
    List<EngineKind> engines, int divisor, int rounds, Stores stores, Consumer<String> progress) {
  public static final int QUICK_DIVISOR = 200;
  public static final int ROUNDS = 3;

  private static final long CACHE_BYTES = 32 << 20;
  private static final String BLOOMERY = EngineKind.BLOOMERY.title();
  private static final String ROCKSDB = EngineKind.ROCKSDB.title();

  /** The samples of one use. */
  private record Result(Use use, int rows, Map<EngineKind, List<Sample>> samples) {
    void putInto(Table table, String row, ToDoubleFunction<Sample> figure) {
      samples.forEach(
          (engine, own) ->
              table.put(
                  row, engine.title(), Measure.of(own.stream().mapToDouble(figure).toArray())));
    }
  }

  public List<Table> run(List<Use> uses) {
    String method =
        "The clock runs until the store is at rest. A step is a put, with the get or the seek"
            + " that comes before it. The engines take turns in one JVM, after a warm-up.";
    Table time =
        new Table("writing", "Nanoseconds a step", method, "Use", Table.Chart.BARS)
            .withRatio(ROCKSDB, BLOOMERY);
    Table bytes = table("bytes", "Megabytes written", "All that the process writes, with the log.");
    Table tail = table("tail", "Puts at a steady rate", "Each call is timed alone.");
    Table shape =
        table(
            "shape",
            "Space and sorted runs",
            "Space is all files in the folder, over the bytes of the live keys and values."
                + " The largest figures are from ten looks a second.");
    for (Use use : uses) {
      Result result = measure(use);
      String title = use.title(result.rows);
      if (use == Use.PACED) {
        result.putInto(
            tail,
            title + ": 99.9th percentile, µs",
            sample -> sample.putNanos.getValueAtPercentile(99.9) / 1e3);
        result.putInto(
            tail, title + ": longest, ms", sample -> sample.putNanos.getMaxValue() / 1e6);
        continue;
      }
      result.putInto(time, title, sample -> sample.nanosPerStep);
      result.putInto(bytes, title, sample -> sample.bytesWritten / 1e6);
      if (use == Use.LOAD || use == Use.UPDATE || use == Use.TENFOLD) {
        double live = (double) result.rows * (use.kind.keyBytes() + use.kind.valueBytes());
        result.putInto(shape, title + ": space at rest", sample -> sample.space / live);
        result.putInto(shape, title + ": largest space", sample -> sample.mostSpace / live);
        result.putInto(shape, title + ": runs at rest", sample -> sample.runs);
        result.putInto(shape, title + ": most runs", sample -> sample.mostRuns);
      }
    }
    return List.of(time, bytes, tail, shape).stream().filter(t -> !t.cells().isEmpty()).toList();
  }

  private static Table table(String id, String title, String note) {
    return new Table("writing-" + id, title, note, "Use", Table.Chart.NONE)
        .withRatio(BLOOMERY, ROCKSDB);
  }

  private Result measure(Use use) {
    int rows = use.rows / divisor;
    Map<EngineKind, List<Sample>> samples = new EnumMap<>(EngineKind.class);
    for (EngineKind engine : engines) {
      sample(engine, use, Math.min(rows, Use.LOAD.rows) / 4);
      samples.put(engine, new ArrayList<>());
    }
    for (int round = 0; round < (use == Use.TENFOLD ? 1 : rounds); round++) {
      samples.forEach((engine, own) -> own.add(sample(engine, use, rows)));
    }
    return new Result(use, rows, samples);
  }

  private Sample sample(EngineKind kind, Use use, int rows) {
    progress.accept(use.title(rows) + ", on " + kind.title());
    System.gc(); // No engine should pause for the garbage of the one before.
    return stores.inScratch(
        folder -> {
          PeerSettings settings = new PeerSettings(0, CACHE_BYTES);
          try (Engine engine = (Engine) PeerKind.valueOf(kind.name()).open(folder, settings)) {
            return new Sample(engine, folder, use, rows);
          }
        });
  }
}
