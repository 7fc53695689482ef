package io.bloomery.crash;

import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.rig.Warnings;
import io.bloomery.stats.Stats;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One bad block must cost its own keys, and nothing else. */
class DamagedTableTest {
  private static final int ROWS = 3000;

  @TempDir Path folder;
  private final ManualTicker ticker = new ManualTicker();

  private Store open(Options.Builder options) {
    return StoreBridge.open(
        folder,
        options.executor(Runnable::run).build(),
        new Environment(new UnsyncedDisk(), ticker));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mergesGoAroundItAfterEveryOpenAndOnlyItsBlockThrows(boolean isNewest) throws IOException {
    try (Store store = open(RealFiles.churning().autoCompaction(false))) {
      fill(store, 0, ROWS, 1);
      store.compact();
      if (isNewest) {
        fill(store, 0, ROWS, 30);
        store.flush();
      }
    }
    List<Path> tables = Fixtures.files(folder, ".sst");
    Path damaged = tables.get(isNewest ? tables.size() - 1 : 0);
    Fixtures.flipBit(damaged, 100);

    for (int round = 1; round <= 3; round++) {
      try (Warnings warnings = new Warnings();
          Store store = open(RealFiles.churning());
          Snapshot before = store.snapshot()) {
        for (int start = 1; start < 30; start++) {
          for (int row = start; row < ROWS; row += 30) {
            if (start == round) {
              store.delete(key(row));
            } else {
              store.put(key(row), noise(row + round, 100));
            }
          }
        }
        ticker.rest();
        Stats stats = store.stats();
        assertThat(stats.damagedTables()).containsExactly(damaged.getFileName().toString());
        assertThat(warnings.texts()).singleElement().asString().contains(damaged.toString());
        assertThat(stats.writeFailure()).isEmpty();
        assertThat(stats.sortedRuns()).isLessThanOrEqualTo(8);
        assertThat(stats.backgroundWorkPending()).isFalse();
        assertThatThrownBy(() -> store.get(key(0))).isInstanceOf(CorruptionException.class);
        assertThat(before.get(key(ROWS - 1))).isEqualTo(noise(ROWS - 1 + round - 1, 100));
        for (int row = 1; row < ROWS; row++) {
          if (row % 30 != 0) {
            assertThat(store.get(key(row)))
                .isEqualTo(row % 30 == round ? null : noise(row + round, 100));
          }
        }
        assertThat(store.get(key(ROWS - 30))).isEqualTo(noise(ROWS - 30, 100));
      }
    }
  }
}
