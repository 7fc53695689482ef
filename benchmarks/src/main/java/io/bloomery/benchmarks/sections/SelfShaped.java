package io.bloomery.benchmarks.sections;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.report.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The scale section, whose trees come from each engine's own compaction. Each load has a JVM to
 * itself.
 */
final class SelfShaped {
  private SelfShaped() {}

  static List<Table> scale(Plan plan) {
    int small = plan.rows();
    int large = 10 * small;
    String note =
        "A 64 MiB cache and `-Xmx512m`. RocksDB's memory is outside the heap."
            + " Write amplification is the bytes written, with the log, over those put.";
    Table table =
        new Table(
            "scale",
            Plan.count(small) + " against " + Plan.count(large) + " rows",
            note,
            "Figure",
            Table.Chart.NONE);
    for (EngineKind engine : plan.scaleEngines()) {
      for (int rows : new int[] {small, large}) {
        for (var figure : fork(plan, engine, rows).entrySet()) {
          table.put(figure.getKey(), column(engine, rows), figure.getValue());
        }
      }
    }
    return List.of(
        table.withRatio(column(EngineKind.ROCKSDB, large), column(EngineKind.BLOOMERY, large)));
  }

  private static String column(EngineKind engine, int rows) {
    return Variant.label(engine) + " at " + Plan.count(rows);
  }

  private static Map<String, Measure> fork(Plan plan, EngineKind engine, int rows) {
    plan.step("loading and timing " + column(engine, rows) + " rows");
    return plan.inScratch(
        directory -> {
          Path figures = directory.resolve("figures.json");
          Trial.Order order = new Trial.Order(engine, rows, plan.rounds());
          String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
          try {
            Process trial =
                new ProcessBuilder(
                        java,
                        "-Xmx512m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Trial.class.getName(),
                        new Gson().toJson(order),
                        directory.resolve("store").toString(),
                        figures.toString())
                    .inheritIO()
                    .start();
            if (trial.onExit().join().exitValue() != 0) {
              throw new IllegalStateException(
                  "the JVM for " + column(engine, rows) + " rows failed");
            }
            return new Gson()
                .fromJson(Files.readString(figures), new TypeToken<Map<String, Measure>>() {});
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
