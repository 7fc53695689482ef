package io.bloomery.benchmarks.sections;

import io.bloomery.Store;
import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.benchmarks.yardstick.Yardstick;
import io.bloomery.cli.inspect.FilterForecast;
import io.bloomery.internal.engine.ToolDoor;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.Options;
import java.nio.file.Path;
import java.util.List;

/** What Ribbon filters under one budget save on the full yardstick, and what they cost in time. */
final class Budget {
  private static final String FIVE_RUNS = "Five sorted runs";
  private static final String COMPACTED = "Fully compacted";
  private static final String PREDICTED = "Predicted";
  private static final String MEASURED = "Measured";

  private final Plan plan;
  private final Rows rows;
  private final int misses;
  private final Table wasted;
  private final Table bits =
      new Table(
          "budget-bits",
          "Measured filter bytes for 1,000 keys",
          "Ten bits a key are 1,250 bytes.",
          "Tree",
          Table.Chart.NONE);
  private final Table forecasts =
      new Table(
              "budget-advise",
              "What advise predicts",
              "Blocks read for a miss at 10 bits a key. Both predictions are made from the "
                  + "store with Bloom filters.",
              "Case",
              Table.Chart.NONE)
          .withRatio(PREDICTED, MEASURED);

  private Budget(Plan plan) {
    this.plan = plan;
    this.rows = plan.rows(KeyShape.RANDOM);
    this.misses = Math.min(3_000_000, 2 * plan.rows());
    this.wasted =
        new Table(
                "budget-wasted",
                "Blocks read for a miss",
                Plan.count(rows.count())
                    + " rows with random keys, no cache, and "
                    + Plan.count(misses)
                    + " misses a figure. The first two ratios compare like with like.",
                "Tree",
                Table.Chart.BARS)
            .withRatio(Variant.ROCKS_RIBBON.label(), Variant.RIBBON.label())
            .withRatio(Variant.ROCKS_BLOOM.label(), Variant.BLOOM.label())
            .withRatio(Variant.ROCKS_BLOOM.label(), Variant.RIBBON.label());
  }

  static List<Table> run(Plan plan) {
    Budget budget = new Budget(plan);
    Variant.FILTERED.forEach(budget::countBothTrees);
    return List.of(budget.wasted, budget.bits, budget.forecasts, budget.costs());
  }

  private void countBothTrees(Variant variant) {
    Path kept = plan.yardstick(variant, rows, variant.settings(0)).directory();
    count(FIVE_RUNS, variant, kept);
    plan.step("compacting a copy of " + variant.label());
    Path copy = plan.stores().copy(kept);
    try {
      try (Engine engine = variant.engine().open(copy, variant.settings(0))) {
        engine.compact();
        if (!engine.runEntries().equals(List.of((long) rows.count()))) {
          throw new IllegalStateException(
              "compaction left runs of " + engine.runEntries() + " rows");
        }
      }
      count(COMPACTED, variant, copy);
    } finally {
      Stores.delete(copy);
    }
  }

  private void count(String tree, Variant variant, Path directory) {
    plan.step("counting the reads of " + variant.label());
    try (Engine engine = variant.engine().open(directory, variant.settings(0))) {
      double blocks = Counting.blocksEach(engine, misses, new Client(engine, rows, 0)::miss);
      wasted.put(tree, variant.label(), blocks);
      bits.put(tree, variant.label(), 1000.0 * engine.filterBytes() / rows.count());
      if (variant.engine() == EngineKind.BLOOMERY) {
        forecasts.put(variant.label() + ": " + tree, MEASURED, blocks);
      }
    }
    if (variant.equals(Variant.BLOOM)) {
      predict(tree, directory);
    }
  }

  /** Asks what the tool's advise command asks. */
  private void predict(String tree, Path directory) {
    try (Store store = Store.open(directory, Options.builder().readOnly(true).build())) {
      Tree tables = ToolDoor.viewOf(store).tree();
      FilterForecast ribbon = FilterForecast.withRibbon(tables, Plan.BITS_PER_KEY);
      FilterForecast bloom = FilterForecast.withBloom(tables, Plan.BITS_PER_KEY);
      forecasts.put(Variant.RIBBON.label() + ": " + tree, PREDICTED, ribbon.wastedReads());
      forecasts.put(Variant.BLOOM.label() + ": " + tree, PREDICTED, bloom.wastedReads());
    }
  }

  private Table costs() {
    Rows built = new Rows(rows.shape(), rows.count() / 5);
    Table table =
        new Table(
                "budget-costs",
                "The time that Ribbon costs",
                "A miss has a warm 1 GiB cache. "
                    + Timings.method(plan)
                    + " A store of "
                    + Plan.count(built.count())
                    + " rows is built twice, in the order Ribbon, Bloom, Bloom, Ribbon.",
                "Case",
                Table.Chart.BARS)
            .withRatio(Variant.RIBBON.label(), Variant.BLOOM.label());
    List<Variant> both = List.of(Variant.RIBBON, Variant.BLOOM);
    for (Variant variant : both) {
      table.put(
          "Miss, ns",
          variant.label(),
          Timings.read(plan, "miss", variant, rows, variant.settings(Plan.CACHE_BYTES), 1).nanos());
    }
    // Untimed, so that neither filter pays for compiling the write path.
    both.forEach(
        variant ->
            secondsToBuild(variant, new Rows(rows.shape(), Math.min(built.count(), 300_000))));
    double ribbon = secondsToBuild(Variant.RIBBON, built);
    Measure bloom =
        Measure.of(secondsToBuild(Variant.BLOOM, built), secondsToBuild(Variant.BLOOM, built));
    table.put(
        "Building five runs, s",
        Variant.RIBBON.label(),
        Measure.of(ribbon, secondsToBuild(Variant.RIBBON, built)));
    table.put("Building five runs, s", Variant.BLOOM.label(), bloom);
    return table;
  }

  private double secondsToBuild(Variant variant, Rows data) {
    plan.step("timing a build of " + variant.label());
    return plan.inScratch(
        directory -> {
          long start = System.nanoTime();
          new Yardstick(new Stores(directory), variant.engine(), data, variant.settings(0)).build();
          return (System.nanoTime() - start) / 1e9;
        });
  }
}
