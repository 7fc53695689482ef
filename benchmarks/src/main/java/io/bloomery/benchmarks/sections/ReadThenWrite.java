package io.bloomery.benchmarks.sections;

import io.bloomery.Store;
import io.bloomery.benchmarks.engine.BloomeryEngine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Tallies;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rounds;
import io.bloomery.benchmarks.yardstick.Rows;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Writes that depend on a read: transactions, and {@code putIfAbsent}. */
final class ReadThenWrite {
  private static final int THREADS = 8;

  private ReadThenWrite() {}

  static List<Table> run(Plan plan) {
    return List.of(
        plan.inScratch(folder -> transactions(plan, folder)),
        plan.inScratch(folder -> putIfAbsent(plan, folder)));
  }

  private static Table transactions(Plan plan, Path folder) {
    Rounds rounds = plan.rounds();
    Table table =
        new Table(
                "transactions",
                "Nanoseconds for a transaction",
                "One thread reads, raises and writes one of so many 8-byte counters, chosen at random. Each engine has its default options, and RocksDB's `OptimisticTransactionDB` a Bloom filter too. The target is 1.5. "
                    + rounds.method(),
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

  private static Table putIfAbsent(Plan plan, Path folder) {
    Rounds rounds = plan.rounds();
    Rows rows = new Rows(KeyShape.RANDOM, plan.rows() / 5);
    plan.step("putIfAbsent on " + Plan.count(rows.count()) + " rows");
    Table table =
        new Table(
                "put-if-absent",
                "Nanoseconds for a putIfAbsent",
                "Bloomery at its default options, starting with "
                    + Plan.count(rows.count())
                    + " rows. Elapsed time, divided by the calls of all threads. "
                    + rounds.method(),
                "Keys that are present",
                Table.Chart.NONE)
            .withRatio("One thread", "Eight threads");
    try (Store store = Store.open(folder)) {
      new Client(new BloomeryEngine(store), rows, 0).load();
      AtomicLong newRows = new AtomicLong(rows.count());
      for (int percent : new int[] {90, 50, 0}) {
        Runnable call =
            () ->
                offer(
                    store,
                    rows,
                    ThreadLocalRandom.current().nextInt(100) < percent
                        ? ThreadLocalRandom.current().nextInt(rows.count())
                        : newRows.getAndIncrement());
        List<Measure> nanos =
            rounds.timeOn(List.of(List.of(call), Collections.nCopies(THREADS, call)));
        table.put(percent + "%", "One thread", nanos.get(0));
        table.put(percent + "%", "Eight threads", nanos.get(1));
      }
    }
    return table;
  }

  private static void offer(Store store, Rows rows, long row) {
    boolean isStored =
        store.putIfAbsent(
            rows.key(row, new byte[Rows.KEY_BYTES]), rows.value(row, new byte[Rows.VALUE_BYTES]));
    if (isStored != (row >= rows.count())) {
      throw new IllegalStateException("putIfAbsent was wrong about row " + row);
    }
  }
}
