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
import java.util.stream.Stream;

/**
 * Runs uses on each engine in turns, and sets their figures side by side. Both engines make one
 * write call to the log for each put, which bounds the ratio for small rows. Bytes written are as
 * Linux counts them, and peaks come from ten looks a second.
 *
 * @param divisor what the rows of each use are divided by
 * @param rounds how often each engine runs each use
 */
public record Writing(
    List<EngineKind> engines, int divisor, int rounds, Stores stores, Consumer<String> progress) {
  public static final int QUICK_DIVISOR = 200;
  public static final int ROUNDS = 3;

  private static final long CACHE_BYTES = 32 << 20;
  private static final String BLOOMERY = EngineKind.BLOOMERY.title();
  private static final String ROCKSDB = EngineKind.ROCKSDB.title();

  /** The samples of one use. */
  private record Result(int rows, Map<EngineKind, List<Sample>> samples) {
    void putInto(Table table, String row, ToDoubleFunction<Sample> figure) {
      samples.forEach(
          (engine, own) ->
              table.put(
                  row, engine.title(), Measure.of(own.stream().mapToDouble(figure).toArray())));
    }
  }

  public List<Table> run(List<Use> uses) {
    String method =
        "Default settings, until the store is idle. A load's step is a put."
            + " De-duplicate is a miss and a put, update a hit and an overwrite,"
            + " and browse a seek and four overwrites.";
    Table time =
        new Table("writing", "Nanoseconds a step", method, "Use", Table.Chart.BARS)
            .withRatio(ROCKSDB, BLOOMERY);
    Table bytes = table("bytes", "Megabytes written, with the log");
    Table shape = table("shape", "Space and sorted runs");
    for (Use use : uses) {
      Result result = measure(use);
      result.putInto(time, use.titleWith(result.rows), sample -> sample.nanosPerStep);
      result.putInto(bytes, use.title, sample -> sample.bytesWritten / 1e6);
      if (use == Use.LOAD || use == Use.UPDATE) {
        double live = (double) result.rows * (use.kind.keyBytes() + use.kind.valueBytes());
        result.putInto(
            shape, use.title + ": final space ÷ live bytes", sample -> sample.space / live);
        result.putInto(
            shape, use.title + ": peak space ÷ live bytes", sample -> sample.mostSpace / live);
        result.putInto(shape, use.title + ": most sorted runs", sample -> sample.mostRuns);
      }
    }
    return Stream.of(time, bytes, shape).filter(table -> !table.cells().isEmpty()).toList();
  }

  private static Table table(String id, String title) {
    return new Table("writing-" + id, title, "", "Use", Table.Chart.NONE)
        .withRatio(BLOOMERY, ROCKSDB);
  }

  private Result measure(Use use) {
    int rows = use.rows / divisor;
    Map<EngineKind, List<Sample>> samples = new EnumMap<>(EngineKind.class);
    for (EngineKind engine : engines) {
      sample(engine, use, rows / 4);
      samples.put(engine, new ArrayList<>());
    }
    for (int round = 0; round < rounds; round++) {
      samples.forEach((engine, own) -> own.add(sample(engine, use, rows)));
    }
    return new Result(rows, samples);
  }

  private Sample sample(EngineKind kind, Use use, int rows) {
    progress.accept(use.titleWith(rows) + ", on " + kind.title());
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
