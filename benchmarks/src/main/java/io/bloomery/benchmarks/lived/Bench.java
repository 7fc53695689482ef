package io.bloomery.benchmarks.lived;

import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Stores;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Runs each use on each engine in turn, and sets their figures side by side. */
public record Bench(
    List<EngineKind> engines, Scale scale, Stores stores, Consumer<String> progress) {
  public Table run(List<Use> uses) {
    String note =
        uses.stream()
            .map(use -> "- " + use.script(scale).method())
            .collect(Collectors.joining("\n"));
    Table table =
        new Table(
                "lived",
                "Space, writes and waits at default settings",
                note,
                "Figure",
                Table.Chart.NONE)
            .withRatio(EngineKind.ROCKSDB.title(), EngineKind.BLOOMERY.title());
    for (Use use : uses) {
      for (EngineKind engine : engines) {
        progress.accept(use.label() + " on " + engine.title());
        // No engine should pause for the garbage of the one before.
        System.gc();
        use.script(scale).run(new Opener(engine, stores), new Figures(table, engine.title()));
      }
    }
    return table;
  }
}
