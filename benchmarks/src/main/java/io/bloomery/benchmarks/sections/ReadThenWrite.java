package io.bloomery.benchmarks.sections;

import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Tallies;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rounds;
import io.bloomery.benchmarks.yardstick.Rows;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;

/** Transactions that read, raise and write one of many 8-byte counters, chosen at random. */
final class ReadThenWrite {

  private ReadThenWrite() {}

  static List<Table> run(Plan plan) {
    Table table = plan.inScratch(folder -> transactions(plan, folder));
    return List.of(table);
  }

  private static Table transactions(Plan plan, Path folder) {
    Rounds rounds = plan.rounds();
    Table table =
        new Table(
                "transactions",
                "Nanoseconds for a transaction",
                "One thread raises a random counter. RocksDB uses `OptimisticTransactionDB`.",
                "Counters",
                Table.Chart.NONE)
            .withRatio(Variant.ROCKSDB, Variant.BLOOMERY);
    for (int count : new int[] {plan.rows() / 5000, plan.rows() / 50}) {
      plan.step("transactions on " + Plan.count(count) + " counters");
      try (Tallies ours = Tallies.open(EngineKind.BLOOMERY, folder.resolve("ours" + count));
          Tallies theirs = Tallies.open(EngineKind.ROCKSDB, folder.resolve("theirs" + count))) {
        List<Measure> nanos = rounds.time(List.of(raising(ours, count), raising(theirs, count)));
        table.put(Plan.count(count), Variant.BLOOMERY, nanos.get(0));
        table.put(Plan.count(count), Variant.ROCKSDB, nanos.get(1));
      }
    }
    return table;
  }

  private static Runnable raising(Tallies tallies, int count) {
    Rows rows = new Rows(KeyShape.RANDOM, count);
    SplittableRandom random = new SplittableRandom(count);
    long[] expected = new long[count];
    byte[] key = new byte[Rows.KEY_BYTES];
    return () -> {
      int row = random.nextInt(count);
      if (tallies.raise(rows.key(row, key)) != ++expected[row]) {
        throw new IllegalStateException("counter " + row + " is wrong");
      }
    };
  }
}
