package io.bloomery.benchmarks.sections;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Filter;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.TimedLoad;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Loads from one thread and from two. They take turns in one JVM, so that they can be compared. */
final class Writers {
  private static final int LOADS = 3;
  private static final List<String> COLUMNS = List.of("One thread", "Two threads");

  private record Load(EngineKind engine, int threads) {}

  private Writers() {}

  static List<Table> run(Plan plan) {
    Rows rows = new Rows(KeyShape.RANDOM, plan.rows() / 5 * 2);
    Map<Load, List<Double>> nanos = new LinkedHashMap<>();
    for (EngineKind engine : EngineKind.values()) {
      time(plan, new Load(engine, 2), TimedLoad.warmUpFor(rows));
      nanos.put(new Load(engine, 1), new ArrayList<>());
      nanos.put(new Load(engine, 2), new ArrayList<>());
    }
    Counting.repeat(
        LOADS, () -> nanos.forEach((load, samples) -> samples.add(time(plan, load, rows))));

    String note =
        Plan.count(rows.count())
            + " rows with random keys go into a fresh store with a 16 MiB memtable, "
            + "timed until compaction is idle. The four loads take turns in one JVM, "
            + LOADS
            + " times. A second thread helps where the ratio is above 1.";
    Table table =
        new Table("puts", "Nanoseconds a row", note, "Engine", Table.Chart.BARS)
            .withRatio(COLUMNS.get(0), COLUMNS.get(1));
    nanos.forEach(
        (load, samples) ->
            table.put(load.engine().title(), COLUMNS.get(load.threads() - 1), Measure.of(samples)));
    return List.of(table);
  }

  private static double time(Plan plan, Load load, Rows rows) {
    plan.step("loading " + load.engine().title() + ", threads: " + load.threads());
    Settings settings = Settings.forPuts(Filter.BLOOM, Plan.BITS_PER_KEY, 0);
    return plan.inScratch(
        directory -> {
          try (Engine engine = load.engine().open(directory, settings)) {
            return TimedLoad.inRandomOrder(engine, rows, load.threads());
          }
        });
  }
}
