package io.bloomery.benchmarks;

import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Filter;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.benchmarks.yardstick.Yardstick;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Option;

/** The options that say which stores a command measures. */
final class Selection extends EngineOption {
  @Option(names = "--shape", split = ",", paramLabel = "SHAPE", description = "The key shapes.")
  List<KeyShape> shapes = List.of(KeyShape.values());

  @Option(names = "--rows", description = "The rows in a store.")
  int rows = 5_000_000;

  @Option(names = "--filter", description = "One of ${COMPLETION-CANDIDATES}.")
  Filter filter = Filter.BLOOM;

  @Option(names = "--bits", description = "The filter's bits a key, from 1 to 100.")
  double bitsPerKey = 10;

  /** Refuses what the engines would not treat alike: RocksDB clamps bits without a word. */
  void check() {
    if (!(bitsPerKey >= 1 && bitsPerKey <= 100)) {
      throw new IllegalArgumentException("--bits must be from 1 to 100, but is " + bitsPerKey);
    }
    if (rows < Yardstick.MIN_ROWS) {
      throw new IllegalArgumentException(
          "--rows must be at least " + Yardstick.MIN_ROWS + ", but is " + rows);
    }
  }

  Yardstick yardstick(EngineKind engine, KeyShape shape) {
    Settings uncached = Settings.forFixedTree(filter, bitsPerKey, 0);
    return new Yardstick(Stores.configured(), engine, new Rows(shape, rows), uncached);
  }

  String describe() {
    String filters =
        filter == Filter.NONE ? "no filter" : label(filter) + " at " + bitsPerKey + " bits a key";
    return String.format(Locale.ROOT, "%,d rows, %s", rows, filters);
  }

  /** Returns a choice as it is typed. */
  static String label(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }
}
