package io.bloomery.api;

import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.SizedDisk;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.stats.FilterKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A clean-up of many tables writes manifests in proportion to their number, not to its square. */
class ManifestCostTest {
  private static final int ROWS_PER_TABLE = 4;

  enum CleanUp {
    ALL_EXPIRE,
    EVERY_OTHER_EXPIRES,
    RANGE_UNDER_A_SNAPSHOT,
    DELETIONS_UNDER_A_SNAPSHOT,
    EXPIRY_ON_A_FULL_DISK,
    NEW_FILTERS
  }

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void tenTimesTheTablesCostAboutTenTimesTheBytes(CleanUp cleanUp) {
    assertThat(manifestBytes(cleanUp, 300)).isLessThan(20 * manifestBytes(cleanUp, 30));
  }

  @Test
  void theFlushOfAFullMemtableWritesOneManifest() {
    AtomicLong manifests = new AtomicLong();
    UnsyncedDisk disk =
        UnsyncedDisk.onSync(
            path -> {
              manifests.addAndGet(path.toString().contains("MANIFEST") ? 1 : 0);
            });
    Options options = RealFiles.churning().executor(Runnable::run).build();
    try (Store store =
        StoreBridge.open(folder, options, new Environment(disk, new ManualTicker()))) {
      IntStream.range(0, 3000).forEach(row -> store.put(noise(row, 13), noise(row, 100)));

      assertThat(store.stats().flushes()).isGreaterThan(20);
      assertThat(manifests.get()).isLessThanOrEqualTo(store.stats().flushes() + 3);
    }
  }

  private long manifestBytes(CleanUp cleanUp, int tables) {
    AtomicLong written = new AtomicLong();
    SizedDisk disk =
        new SizedDisk(100 << 20) {
          @Override
          protected void write(Path path, WritableFile file, byte[] data, int length) {
            written.addAndGet(path.toString().contains("MANIFEST") ? length : 0);
            super.write(path, file, data, length);
          }
        };
    ManualClock clock = new ManualClock();
    ManualTicker ticker = new ManualTicker();
    Options options =
        Options.builder().tableBytes(3500).clock(clock).executor(Runnable::run).build();
    int rows = tables * ROWS_PER_TABLE;
    try (Store store =
        StoreBridge.open(
            folder.resolve("store" + tables), options, new Environment(disk, ticker))) {
      for (int row = 0; row < rows; row++) {
        boolean stays = cleanUp == CleanUp.EVERY_OTHER_EXPIRES && row / ROWS_PER_TABLE % 2 == 0;
        store.put(key(row), noise(row, 1000), Duration.ofHours(stays ? 1000 : 1));
      }
      store.compact();
      assertThat(store.stats().tables()).isEqualTo(tables);
      written.set(0);
      cleanUp(cleanUp, store, rows, clock, disk);
      ticker.tick();
      assertThat(store.stats().tablesWith(FilterKind.BLOOM))
          .isEqualTo(cleanUp == CleanUp.EVERY_OTHER_EXPIRES ? tables / 2 : 0);
      return written.get();
    }
  }

  @SuppressWarnings("try") // The snapshot is only held.
  private static void cleanUp(
      CleanUp cleanUp, Store store, int rows, ManualClock clock, SizedDisk disk) {
    switch (cleanUp) {
      case ALL_EXPIRE, EVERY_OTHER_EXPIRES -> clock.advance(Duration.ofHours(1));
      case RANGE_UNDER_A_SNAPSHOT, DELETIONS_UNDER_A_SNAPSHOT -> {
        try (Snapshot snapshot = store.snapshot()) {
          if (cleanUp == CleanUp.RANGE_UNDER_A_SNAPSHOT) {
            store.deleteRange(KeyRange.all());
          } else {
            IntStream.range(0, rows).forEach(row -> store.delete(key(row)));
          }
          store.compact();
        }
      }
      case EXPIRY_ON_A_FULL_DISK -> {
        disk.growBy(50_000 - disk.freeBytes(null));
        clock.advance(Duration.ofHours(1));
      }
      case NEW_FILTERS -> {
        store.setFilterPolicy(FilterPolicy.none());
        store.rebuildFilters();
      }
    }
  }
}
