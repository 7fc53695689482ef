package io.bloomery.benchmarks.lived;

import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Stores;
import java.util.List;
import java.util.function.Consumer;

/** Runs a use on each engine in turn, and sets their figures side by side. */
public record Bench(
    List<EngineKind> engines, Scale scale, Stores stores, Consumer<String> progress) {
  public Table run(Use use) {
    Script script = use.script(scale);
    Table table =
        new Table("lived-" + use.label(), use.title(), script.method(), "Figure", Table.Chart.NONE)
            .withRatio(EngineKind.BLOOMERY.title(), EngineKind.ROCKSDB.title());
    for (EngineKind engine : engines) {
      progress.accept(use.label() + " on " + engine.title());
      // No engine should pause for the garbage of the one before.
      System.gc();
      script.run(new Opener(engine, stores), new Figures(table, engine.title(), ""));
    }
    return table;
  }
}
