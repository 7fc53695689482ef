package io.bloomery.benchmarks.real;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.PeerKind;
import io.bloomery.benchmarks.engine.PeerSettings;
import io.bloomery.benchmarks.real.Source.Row;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Rounds;
import io.bloomery.benchmarks.yardstick.Stores;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Loads the rows of each source into each engine, and then reads them. The engines take turns, each
 * with its default compression. Rows are made before the clock starts, and put in random order. A
 * load runs until the store is idle, and space is the size of the tables.
 */
public record RealRows(
    List<EngineKind> engines, boolean quick, Stores stores, Consumer<String> progress) {
  private static final int ROWS = 2_000_000;
  private static final int QUICK_ROWS = 10_000;
  private static final int LOADS = 3;

  /** The JVM has compiled a flush and a merge after about so many rows, however they are split. */
  private static final int WARM_UP_ROWS = 600_000;

  private static final PeerSettings SETTINGS = new PeerSettings(0, 32 << 20).compressed();

  /** Returns a table for each source. */
  public List<Table> run(List<Source> sources) {
    for (Source source : sources) {
      if (!source.isInstalled()) {
        throw new IllegalArgumentException(source.file + " is not installed");
      }
    }
    return sources.stream().map(source -> stores.inScratch(root -> measure(source, root))).toList();
  }

  private Table measure(Source source, Path root) {
    List<Row> rows = source.rows(quick ? QUICK_ROWS : ROWS);
    Questions questions = new Questions(rows);
    Table table =
        new Table(
                "real-" + source.name().toLowerCase(Locale.ROOT),
                source.title,
                note(rows),
                "Case",
                Table.Chart.NONE)
            .withRatio(EngineKind.ROCKSDB.title(), EngineKind.BLOOMERY.title());
    progress.accept("loading " + source.title);
    timeLoads(rows, root)
        .forEach((kind, nanos) -> table.put("Load, ns a row", kind.title(), nanos));
    List<Engine> open = new ArrayList<>();
    try {
      for (EngineKind kind : engines) {
        Engine engine = open(kind, root);
        open.add(engine);
        engine.settle();
        questions.checkAll(engine);
        table.put("Space, bytes a row", kind.title(), (double) engine.tableBytes() / rows.size());
      }
      timeReads(table, "Hit, ns", open, questions::hits);
      timeReads(table, "Miss, ns", open, questions::misses);
      timeReads(table, "Seek and " + Questions.ROWS_PER_SEEK + " rows, ns", open, questions::seeks);
    } finally {
      open.forEach(Engine::close);
    }
    return table;
  }

  /** Leaves the last store of each engine under {@code root}. */
  private Map<EngineKind, Measure> timeLoads(List<Row> rows, Path root) {
    for (int left = quick ? 0 : WARM_UP_ROWS; left > 0; left -= rows.size()) {
      List<Row> some = rows.subList(0, Math.min(left, rows.size()));
      engines.forEach(kind -> load(kind, some, root));
    }
    Map<EngineKind, List<Double>> nanos = new EnumMap<>(EngineKind.class);
    for (int round = 0; round < LOADS; round++) {
      for (EngineKind kind : engines) {
        nanos.computeIfAbsent(kind, first -> new ArrayList<>()).add(load(kind, rows, root));
      }
    }
    Map<EngineKind, Measure> measures = new EnumMap<>(EngineKind.class);
    nanos.forEach((kind, samples) -> measures.put(kind, Measure.of(samples)));
    return measures;
  }

  private static double load(EngineKind kind, List<Row> rows, Path root) {
    Stores.delete(root.resolve(kind.name()));
    System.gc(); // No engine should pause for the garbage of the one before.
    try (Engine engine = open(kind, root)) {
      long start = System.nanoTime();
      rows.forEach(row -> engine.put(row.key(), row.value()));
      engine.settle();
      return (double) (System.nanoTime() - start) / rows.size();
    }
  }

  private static Engine open(EngineKind kind, Path root) {
    return (Engine) PeerKind.valueOf(kind.name()).open(root.resolve(kind.name()), SETTINGS);
  }

  private void timeReads(
      Table table, String row, List<Engine> open, Function<Engine, Runnable> job) {
    progress.accept(row);
    List<Measure> nanos = Rounds.of(quick).time(open.stream().map(job).toList());
    for (int i = 0; i < engines.size(); i++) {
      table.put(row, engines.get(i).title(), nanos.get(i));
    }
  }

  private static String note(List<Row> rows) {
    return String.format(
        Locale.ROOT,
        "%,d rows. Keys average %.0f bytes, and values %.0f.",
        rows.size(),
        rows.stream().mapToInt(row -> row.key().length).average().orElse(0),
        rows.stream().mapToInt(row -> row.value().length).average().orElse(0));
  }
}
