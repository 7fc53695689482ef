package io.bloomery.benchmarks.sections;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.Filter;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Yardstick;
import io.bloomery.internal.filter.BloomMath;
import java.util.List;

/**
 * Counts block reads while one thing varies. Counts depend little on size, so the stores are small.
 * Where reads are rare, a figure gets more lookups. The theory is five times the false positive
 * rate of a Bloom filter that is blocked by cache line.
 */
final class ReadsSaved {

  private final Plan plan;
  private final Rows rows;

  private ReadsSaved(Plan plan) {
    this.plan = plan;
    this.rows = new Rows(KeyShape.RANDOM, Math.min(plan.rows(), plan.quick() ? 100_000 : 500_000));
  }

  static List<Table> run(Plan plan) {
    ReadsSaved sweeps = new ReadsSaved(plan);
    return List.of(sweeps.byBits(), sweeps.byShare(), sweeps.byCache());
  }

  private Table byBits() {
    Table reads =
        table(
            "saved-bits",
            "Blocks read for a miss, by bits a key",
            "Bits a key",
            Plan.count(rows.count())
                + " rows in five sorted runs. Unless a table varies them,"
                + " there is no cache and filters have 10 bits a key.");
    for (int bits = 4; bits <= 16; bits += 3) {
      String row = Integer.toString(bits);
      for (Variant variant : Variant.FILTERED) {
        try (Engine engine =
            plan.yardstick(variant, rows, Settings.forFixedTree(variant.filter(), bits, 0))
                .open()) {
          reads.put(
              row,
              variant.label(),
              blocksEach(engine, bits < 10 ? rows.count() / 5 : 2 * rows.count(), 100));
          Counting.checkFilterMemory(engine, rows, bits);
        }
      }
      reads.put(row, "Bloom theory", Yardstick.RUNS * BloomMath.rate(bits));
    }
    return reads;
  }

  private Table byShare() {
    Table table =
        table("saved-share", "Blocks read for a lookup, by missing keys", "Missing keys", "");
    for (Variant variant : Variant.OURS) {
      try (Engine engine = plan.yardstick(variant, rows, variant.settings(0)).open()) {
        for (int percent : new int[] {0, 50, 90, 100}) {
          table.put(
              percent + "%",
              variant.label(),
              blocksEach(engine, percent == 100 ? misses(variant) : rows.count() / 25, percent));
        }
      }
    }
    return table;
  }

  private Table byCache() {
    Table table =
        table(
            "saved-cache",
            "Blocks read for a lookup, by cache size",
            "Cache, as a share of the rows' bytes",
            "90% of the keys are missing.");
    for (Variant variant : Variant.OURS) {
      for (int percent : new int[] {0, 25, 50, 75}) {
        try (Engine engine =
            plan.yardstick(variant, rows, variant.settings(rows.bytes() * percent / 100)).open()) {
          // Another client's keys, so that the counted ones are new to the cache.
          Client filler = new Client(engine, rows, 1);
          Counting.repeat(rows.count() / 10, filler::hit);
          Counting.repeat(rows.count() / 25, filler::miss);
          table.put(percent + "%", variant.label(), blocksEach(engine, rows.count() / 10, 90));
        }
      }
    }
    return table;
  }

  /** False positives are rare, so a filter needs many more misses for a steady count. */
  private int misses(Variant variant) {
    return variant.filter() == Filter.NONE ? rows.count() / 25 : rows.count();
  }

  private double blocksEach(Engine engine, int lookups, int percentMissing) {
    Client client = new Client(engine, rows, 0);
    long blocks =
        engine.blocksReadBy(
            () -> {
              for (int i = 0; i < lookups; i++) {
                if (i % 100 < percentMissing) {
                  client.miss();
                } else {
                  client.hit();
                }
              }
            });
    return (double) blocks / lookups;
  }

  private static Table table(String id, String title, String rowHeading, String note) {
    return new Table(id, title, note, rowHeading, Table.Chart.LINES);
  }
}
