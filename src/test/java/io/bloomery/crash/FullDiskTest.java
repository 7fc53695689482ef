package io.bloomery.crash;

import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.WritesRefusedException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.UnsyncedDisk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A store on a disk of a fixed size, at a sixty-fourth of the default sizes. */
@ExtendWith(QuietLog.class)
class FullDiskTest {
  private static final int TABLE_BYTES = 256 << 10;

  @TempDir Path folder;
  private final ManualClock clock = new ManualClock();
  private final ManualTicker ticker = new ManualTicker();
  private long diskBytes = 2 << 20;

  private long freeBytes() {
    return diskBytes
        - Fixtures.files(folder, "").stream().mapToLong(file -> file.toFile().length()).sum();
  }

  private Store open(boolean autoCompaction) {
    Disk disk =
        new UnsyncedDisk() {
          private long unchecked;

          @Override
          public long freeBytes(Path directory) {
            return FullDiskTest.this.freeBytes();
          }

          @Override
          protected void write(Path path, WritableFile file, byte[] data, int length) {
            unchecked -= length;
            if (unchecked < 0) {
              unchecked = Math.min(1000, FullDiskTest.this.freeBytes() - length);
              assertThat(unchecked).as("the room after a write to %s", path).isNotNegative();
            }
            file.append(data, length);
          }
        };
    Options.Builder options =
        Options.builder()
            .memtableBytes(TABLE_BYTES)
            .tableBytes(TABLE_BYTES)
            .autoCompaction(autoCompaction)
            .clock(clock)
            .executor(Runnable::run);
    return StoreBridge.open(folder, options.build(), new Environment(disk, ticker));
  }

  private static byte[] scattered(int row) {
    return noise(row, 13);
  }

  /** Returns how many rows were put before the store refused one. */
  private static int fillUp(Store store, IntConsumer put) {
    for (int row = 0; ; row++) {
      try {
        put.accept(row);
      } catch (WritesRefusedException e) {
        assertThat(e.needsReopen()).isFalse();
        assertThat(store.stats().writeFailure()).contains(e.getCause());
        return row;
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"scattered, false", "scattered, true", "ascending, false"})
  void aUserCanDeleteTheirWayOut(String order, boolean reopens) {
    IntFunction<byte[]> key = order.equals("scattered") ? FullDiskTest::scattered : Fixtures::key;
    Store first = open(true);
    int rows = fillUp(first, row -> first.put(key.apply(row), noise(row, 100)));
    assertThat(rows * 125L).isGreaterThan(diskBytes * 3 / 4);
    if (reopens) {
      first.close();
    }
    try (Store store = reopens ? open(true) : first) {
      IntStream.range(0, rows)
          .filter(row -> row % 3 == 0)
          .forEach(row -> store.delete(key.apply(row)));
      ticker.tick();

      assertThat(store.stats().writeFailure()).isEmpty();
      assertThat(store.stats().backgroundWorkPending()).isFalse();
      int more = fillUp(store, row -> store.put(key.apply(rows + row), noise(row, 100)));
      assertThat(more).isGreaterThan(rows / 6);
      for (int row = 0; row < rows; row++) {
        assertThat(store.get(key.apply(row))).isEqualTo(row % 3 == 0 ? null : noise(row, 100));
      }
    }
  }

  @Test
  void withoutAutoCompactionCompactFreesSpaceEvenIfItCannotFinish() {
    try (Store store = open(false)) {
      int rows = fillUp(store, row -> store.put(scattered(row), noise(row, 100)));
      IntStream.range(0, rows * 2 / 5).forEach(row -> store.delete(scattered(row)));
      assertThatThrownBy(store::compact).hasMessageContaining("no space left for a merge");

      assertThat(freeBytes()).isGreaterThan(diskBytes * 2 / 5);
      assertThat(keysOf(store, KeyRange.all())).hasSize(rows - rows * 2 / 5);
    }
  }

  @Test
  void rowsThatExpireMakeRoomByThemselves() {
    try (Store store = open(true)) {
      fillUp(store, row -> store.put(scattered(row), noise(row, 100), Duration.ofHours(1)));
      ticker.tick();
      clock.advance(Duration.ofHours(1));
      ticker.tick();

      assertThat(store.stats().diskBytes()).isLessThan(1000);
      assertThat(store.stats().writeFailure()).isEmpty();
    }
  }

  @Test
  void aMergeThatDoesNotFitIsNotBegunUntilThereIsRoom() {
    try (Store store = open(false)) {
      for (int run = 0; run < 4; run++) {
        fill(store, run, 4800, 4);
        store.flush();
      }
    }
    diskBytes -= freeBytes() - 320_000;
    try (Store store = open(true)) {
      store.delete(key(0));
      store.put(key(1), noise(0, 100));
      IntStream.range(0, 5).forEach(second -> ticker.tick());
      assertThat(store.stats().compactionBytesWritten() + store.stats().backgroundFailures())
          .isZero();
      assertThat(store.stats().backgroundWorkPending()).isFalse();

      diskBytes += 1 << 20;
      ticker.tick();
      assertThat(store.stats().sortedRuns()).isOne();
      assertThat(keysOf(store, KeyRange.all())).hasSize(4799);
    }
  }
}
