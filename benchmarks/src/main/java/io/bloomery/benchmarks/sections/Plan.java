package io.bloomery.benchmarks.sections;

import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rounds;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.benchmarks.yardstick.Yardstick;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The sizes of a run, and where it keeps stores and reports its steps.
 *
 * @param rows the rows of the layered yardstick, from which other sizes follow
 * @param scaleEngines the engines that load ten times as many
 */
public record Plan(
    int rows,
    boolean quick,
    List<EngineKind> scaleEngines,
    Stores stores,
    Consumer<String> progress) {
  static final double BITS_PER_KEY = 10;

  Rounds rounds() {
    return Rounds.of(quick);
  }

  Rows rows(KeyShape shape) {
    return new Rows(shape, rows);
  }

  void step(String what) {
    progress.accept(what);
  }

  /** Returns a kept yardstick, which is built first if need be. */
  Yardstick yardstick(Variant variant, Rows data, Settings settings) {
    step("preparing " + variant.label() + " with " + count(data.count()) + " rows");
    new Yardstick(
            stores,
            variant.engine(),
            data,
            Settings.forFixedTree(settings.filter(), settings.bitsPerKey(), 0))
        .buildIfMissing();
    return new Yardstick(stores, variant.engine(), data, settings);
  }

  /** Gives {@code work} an empty directory, and deletes it afterwards. */
  <T> T inScratch(Function<Path, T> work) {
    return stores.inScratch(work);
  }

  static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }
}
