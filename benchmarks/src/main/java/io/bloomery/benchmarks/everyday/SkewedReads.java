package io.bloomery.benchmarks.everyday;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.PeerKind;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Client;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;

/** Counts how well each engine's block cache keeps the blocks of popular rows. */
final class SkewedReads {
  private SkewedReads() {}

  static Table count(Setting setting, Map<PeerKind, Engine> engines) {
    int gets = setting.rows().count() / 4;
    String note =
        String.format(
            Locale.ROOT,
            "Rows are drawn from a scrambled Zipfian distribution with the exponent %s. "
                + "Each engine starts with an empty cache and gets the same %,d rows to warm up, "
                + "and then as many that are counted.",
            Zipf.EXPONENT,
            gets);
    Table table =
        new Table(
                "everyday-skew",
                "The block cache under skewed reads",
                note,
                "Figure",
                Table.Chart.NONE)
            .withRatio(PeerKind.ROCKSDB.title(), PeerKind.BLOOMERY.title());
    Zipf zipf = new Zipf(setting.rows().count());
    engines.forEach(
        (kind, engine) -> {
          Client client = new Client(engine, setting.rows(), 0);
          SplittableRandom random = new SplittableRandom(1);
          Runnable reads =
              () -> {
                for (int i = 0; i < gets; i++) {
                  client.get(zipf.next(random));
                }
              };
          reads.run();
          Engine.Blocks blocks = engine.blocksNeededBy(reads);
          table.put(
              "Hit rate, % (higher is better)",
              kind.title(), 100.0 * blocks.fromCache() / (blocks.fromCache() + blocks.fromFiles()));
          table.put(
              "Blocks read from files for 100 gets",
              kind.title(),
              100.0 * blocks.fromFiles() / gets);
        });
    return table;
  }
}
