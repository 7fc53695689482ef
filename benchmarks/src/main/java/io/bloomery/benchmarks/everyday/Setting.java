package io.bloomery.benchmarks.everyday;

import io.bloomery.benchmarks.engine.PeerSettings;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rounds;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import java.util.function.Consumer;

/** The sizes of a run, and where it keeps stores and reports its steps. */
public record Setting(
    Rows rows, long cacheBytes, Rounds rounds, Stores stores, Consumer<String> progress) {
  /** A quick run has a cache of 1 MiB, so that its few rows do not fit either. */
  public static Setting of(int rows, boolean quick, Stores stores, Consumer<String> progress) {
    return new Setting(
        new Rows(KeyShape.RANDOM, rows),
        quick ? 1 << 20 : 32 << 20,
        Rounds.of(quick),
        stores,
        progress);
  }

  PeerSettings peerSettings() {
    return new PeerSettings(rows.bytes(), cacheBytes);
  }

  void step(String what) {
    progress.accept(what);
  }
}
