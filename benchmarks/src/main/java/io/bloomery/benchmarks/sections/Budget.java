package io.bloomery.benchmarks.sections;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.jmh.Misses;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.benchmarks.yardstick.Yardstick;
import java.nio.file.Path;
import java.util.List;

/**
 * What Ribbon filters under one budget save on the full yardstick, and what they cost in time.
 * Stores are built in the order Ribbon, Bloom, Bloom, Ribbon, so that a drift in speed favours
 * neither.
 */
final class Budget {
  private static final String FIVE_RUNS = "Five sorted runs";
  private static final String COMPACTED = "Fully compacted";

  private final Plan plan;
  private final Rows rows;
  private final int misses;
  private final Table wasted;

  private Budget(Plan plan) {
    this.plan = plan;
    this.rows = plan.rows(KeyShape.RANDOM);
    this.misses = Math.min(3_000_000, 2 * plan.rows());
    this.wasted =
        new Table(
                "budget-wasted",
                "Blocks read for a miss",
                Plan.count(rows.count()) + " rows, no cache, and 10 bits a key for every filter.",
                "Tree",
                Table.Chart.BARS)
            .withRatio(Variant.ROCKS_RIBBON.label(), Variant.RIBBON.label())
            .withRatio(Variant.ROCKS_BLOOM.label(), Variant.RIBBON.label());
  }

  static List<Table> run(Plan plan) {
    Budget budget = new Budget(plan);
    Variant.FILTERED.forEach(budget::countBothTrees);
    return List.of(budget.wasted, budget.costs());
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
      Counting.checkFilterMemory(engine, rows, Plan.BITS_PER_KEY);
    }
  }

  private Table costs() {
    Rows built = new Rows(rows.shape(), rows.count() / 5);
    Table table =
        new Table("budget-costs", "The time that Ribbon costs", "", "Case", Table.Chart.NONE)
            .withRatio(Variant.RIBBON.label(), Variant.BLOOM.label());
    List<Variant> both = List.of(Variant.RIBBON, Variant.BLOOM);
    for (Variant variant : both) {
      // Built here, a store leaves no garbage or compiled write path in the JVM that times it.
      Yardstick store = plan.yardstick(variant, rows, variant.settings(0));
      plan.step("timing a miss of " + variant.label());
      table.put("Miss with a warm cache, ns", variant.label(), Misses.time(store, plan.rounds()));
    }
    // Untimed, so that neither filter pays for compiling the write path.
    both.forEach(
        variant ->
            secondsToBuild(variant, new Rows(rows.shape(), Math.min(built.count(), 300_000))));
    String building = "Writing " + Plan.count(built.count()) + " rows as five sorted runs, s";
    double ribbon = secondsToBuild(Variant.RIBBON, built);
    Measure bloom =
        Measure.of(secondsToBuild(Variant.BLOOM, built), secondsToBuild(Variant.BLOOM, built));
    table.put(
        building,
        Variant.RIBBON.label(),
        Measure.of(ribbon, secondsToBuild(Variant.RIBBON, built)));
    table.put(building, Variant.BLOOM.label(), bloom);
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
