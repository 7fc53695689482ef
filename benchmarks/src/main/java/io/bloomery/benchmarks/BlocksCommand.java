package io.bloomery.benchmarks;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Filter;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.benchmarks.yardstick.Yardstick;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Counts the reads that filters fail to save. With no block cache, each one reaches a file. */
@Command(name = "blocks", description = "Counts the blocks read for a missing key, with no cache.")
final class BlocksCommand implements Runnable {
  @Mixin EngineOption chosen = new EngineOption();

  @Option(names = "--shape", split = ",", paramLabel = "SHAPE", description = "The key shapes.")
  List<KeyShape> shapes = List.of(KeyShape.values());

  @Option(names = "--rows", description = "The rows in a store.")
  int rows = 5_000_000;

  @Option(names = "--filter", description = "One of ${COMPLETION-CANDIDATES}.")
  Filter filter = Filter.BLOOM;

  @Option(names = "--bits", description = "The filter's bits a key, from 1 to 100.")
  double bitsPerKey = 10;

  @Option(names = "--misses", description = "The missing keys to look up.")
  int misses = 1_000_000;

  @Override
  public void run() {
    check();
    if (misses < 1) {
      throw new IllegalArgumentException("--misses must be at least 1, but is " + misses);
    }
    StringBuilder table = new StringBuilder();
    for (KeyShape shape : shapes) {
      for (EngineKind engine : chosen.engines) {
        table.append(count(yardstick(engine, shape)));
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%n%s, %d sorted runs, no block cache, %,d misses%n%n%-9s %-9s %20s %14s%n%s",
        describe(),
        Yardstick.RUNS,
        misses,
        "Engine",
        "Keys",
        "Measured bits a key",
        "Blocks a miss",
        table);
  }

  private String count(Yardstick yardstick) {
    try (Engine engine = yardstick.open()) {
      Client client = new Client(engine, yardstick.rows(), 0);
      long blocks =
          engine.blocksReadBy(
              () -> {
                for (int i = 0; i < misses; i++) {
                  client.miss();
                }
              });
      return String.format(
          Locale.ROOT,
          "%-9s %-9s %20.2f %14.4f%n",
          label(yardstick.kind()),
          label(yardstick.rows().shape()),
          (double) engine.filterBytes() * Byte.SIZE / rows,
          (double) blocks / misses);
    }
  }

  /** Refuses what the engines would not treat alike: RocksDB clamps bits without a word. */
  private void check() {
    if (!(bitsPerKey >= 1 && bitsPerKey <= 100)) {
      throw new IllegalArgumentException("--bits must be from 1 to 100, but is " + bitsPerKey);
    }
    if (rows < Yardstick.MIN_ROWS) {
      throw new IllegalArgumentException(
          "--rows must be at least " + Yardstick.MIN_ROWS + ", but is " + rows);
    }
  }

  private Yardstick yardstick(EngineKind engine, KeyShape shape) {
    Settings uncached = Settings.forFixedTree(filter, bitsPerKey, 0);
    return new Yardstick(Stores.configured(), engine, new Rows(shape, rows), uncached);
  }

  private String describe() {
    String filters =
        filter == Filter.NONE ? "no filter" : label(filter) + " at " + bitsPerKey + " bits a key";
    return String.format(Locale.ROOT, "%,d rows, %s", rows, filters);
  }

  /** Returns a choice as it is typed. */
  private static String label(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }
}
