package io.bloomery.crash;

import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Jimfs;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.WritesRefusedException;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.QuietLog;
import io.bloomery.rig.SizedDisk;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A store on a disk of a fixed size, at a sixty-fourth of the default sizes. */
@ExtendWith(QuietLog.class)
class FullDiskTest {
  private static final int TABLE_BYTES = 256 << 10;
  private static final int DISK_BYTES = 2 << 20;

  @TempDir Path folder;
  private final ManualClock clock = new ManualClock();
  private final ManualTicker ticker = new ManualTicker();
  private final SizedDisk disk = new SizedDisk(DISK_BYTES);

  @AfterEach
  void noWriteFoundTheDiskFull() {
    assertThat(disk.overflows()).isZero();
  }

  private long freeBytes() {
    return disk.freeBytes(folder);
  }

  private Store open(boolean autoCompaction) {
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
    assertThat(rows * 125L).isGreaterThan(DISK_BYTES * 3 / 4);
    if (reopens) {
      first.close();
    }
    try (Store store = reopens ? open(true) : first) {
      IntStream.range(0, rows)
          .filter(row -> row % 3 == 0)
          .forEach(row -> store.delete(key.apply(row)));
      ticker.rest();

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

      assertThat(freeBytes()).isGreaterThan(DISK_BYTES * 2 / 5);
      assertThat(keysOf(store, KeyRange.all())).hasSize(rows - rows * 2 / 5);
    }
  }

  /** Padding makes the table of such rows an eighth larger than their memtable. */
  @Test
  void atDefaultSettingsEveryAcceptedPutCanBeFlushed() {
    disk.growBy((30 << 20) - DISK_BYTES);
    Environment environment = new Environment(disk, ticker);
    int rows;
    try (Store store = StoreBridge.open(folder, Options.builder().build(), environment)) {
      rows = fillUp(store, row -> store.put(scattered(row), noise(row, 1780)));
    }
    try (Store store = StoreBridge.open(folder, Options.builder().build(), environment)) {
      assertThat(keysOf(store, KeyRange.all()).size()).isEqualTo(rows).isGreaterThan(6500);
    }
  }

  /**
   * Each table loses too little to be worth rewriting, and the deletions take as much as the rows.
   */
  @Test
  void deletionsThatAreSpreadThinlyDoNotUseUpTheReserve() {
    Options options =
        Options.builder()
            .memtableBytes(16 << 10)
            .tableBytes(16 << 10)
            .executor(Runnable::run)
            .build();
    try (Store store = StoreBridge.open(folder, options, new Environment(disk, ticker))) {
      int rows = fillUp(store, row -> store.put(noise(row, 200), new byte[0]));
      long free = freeBytes();
      IntStream.range(0, rows / 4).forEach(row -> store.delete(noise(row, 200)));
      ticker.tick();
      assertThat(freeBytes()).isGreaterThan(free + DISK_BYTES / 8);
    }
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aPutDoesNotWaitForACompactThatHasFilledTheDisk() {
    CompletableFuture<Void> merging = new CompletableFuture<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    SizedDisk slow =
        new SizedDisk(DISK_BYTES) {
          @Override
          protected void sync(Path path, WritableFile file) {
            if (Thread.currentThread().getName().equals("compact")
                && path.toString().endsWith(".sst")) {
              merging.complete(null);
              released.join();
            }
          }
        };
    Options options = Options.builder().memtableBytes(TABLE_BYTES).tableBytes(TABLE_BYTES).build();
    try (Store store = StoreBridge.open(folder, options, new Environment(slow, ticker))) {
      fill(store, 0, 4000, 1);
      store.flush();
      CompletableFuture<Void> compact =
          CompletableFuture.runAsync(store::compact, task -> new Thread(task, "compact").start());
      merging.join();
      int rows = fillUp(store, row -> store.put(scattered(row), noise(row, 100)));
      store.delete(scattered(0));
      released.complete(null);

      assertThatThrownBy(compact::join).hasMessageContaining("no space left for a merge");
      assertThat(rows).isGreaterThan(4000);
      assertThat(keysOf(store, KeyRange.all())).hasSize(4000 + rows - 1);
      assertThat(slow.overflows()).isZero();
    }
  }

  /** Writes that have been let in, and still wait for the write lock, need their room too. */
  @Test
  void soCanThoseOfManyThreadsAtOnce() throws Exception {
    disk.growBy((30 << 20) - DISK_BYTES);
    Environment environment = new Environment(disk, ticker);
    AtomicInteger rows = new AtomicInteger();
    byte[] value = noise(0, 400 << 10);
    try (Store store = StoreBridge.open(folder, Options.builder().build(), environment)) {
      Fixtures.onThreads(
          64,
          thread -> {
            try {
              for (int row = thread; ; row += 64) {
                store.put(scattered(row), value);
                rows.incrementAndGet();
              }
            } catch (WritesRefusedException e) {
              assertThat(e.needsReopen()).isFalse();
            }
          });
    }
    try (Store store = StoreBridge.open(folder, Options.builder().build(), environment)) {
      assertThat(keysOf(store, KeyRange.all()).size()).isEqualTo(rows.get()).isGreaterThan(25);
    }
  }

  @Test
  @SuppressWarnings("try") // The snapshot is only held.
  void deletesUnderASnapshotLeaveTheRoomToShrinkOnceItHasClosed() {
    try (Store store = open(true)) {
      int rows = fillUp(store, row -> store.put(scattered(row), noise(row, 100)));
      int deleted;
      try (Snapshot snapshot = store.snapshot()) {
        deleted = fillUp(store, row -> store.delete(scattered(row)));
        assertThat(store.stats().writeFailure().orElseThrow())
            .hasMessageContaining("close the snapshots");
      }
      IntStream.range(deleted, rows / 2).forEach(row -> store.delete(scattered(row)));
      ticker.tick();
      assertThat(freeBytes()).isGreaterThan(DISK_BYTES * 2 / 5);
    }
  }

  @Test
  void aRangeDeletionFreesADiskOnWhichAnotherProgramHasLeftNoRoomToShrink() {
    try (Store store = open(true)) {
      fillUp(store, row -> store.put(scattered(row), noise(row, 100)));
      disk.growBy(60_000 - freeBytes());
      fillUp(store, row -> store.delete(scattered(row)));
      store.deleteRange(KeyRange.all());
      ticker.tick();
      assertThat(freeBytes()).isGreaterThan(DISK_BYTES / 2);
    }
  }

  @Test
  void aPutThatFindsNoRoomFlushesTheGarbageOfAnotherStore() {
    Options options = Options.builder().executor(Runnable::run).build();
    Environment environment = new Environment(disk, ticker);
    try (Store first = StoreBridge.open(folder.resolve("first"), options, environment);
        Store second = StoreBridge.open(folder.resolve("second"), options, environment)) {
      IntStream.range(0, 60).forEach(version -> first.put(key(0), noise(version, 10_000)));
      assertThat(first.stats().flushes()).isZero();
      second.put(key(0), noise(0, 400_000));
      assertThat(first.stats().flushes()).isOne();
    }
  }

  @Test
  void anIdleStoreWithNothingToGainStartsNoJob() {
    AtomicInteger jobs = new AtomicInteger();
    Options.Builder options = Options.builder().memtableBytes(TABLE_BYTES).tableBytes(TABLE_BYTES);
    options.executor(
        job -> {
          jobs.incrementAndGet();
          job.run();
        });
    try (Store store = StoreBridge.open(folder, options.build(), new Environment(disk, ticker))) {
      fillUp(store, row -> store.put(scattered(row), noise(row, 100)));
      ticker.tick();
      jobs.set(0);
      IntStream.range(0, 3).forEach(second -> ticker.tick());
      assertThat(jobs).hasValue(0);
    }
  }

  @Test
  void foldersOnOneFileSystemShareAnAccount(@TempDir Path other) throws IOException {
    LocalDisk local = new LocalDisk();
    assertThat(local.volumeOf(folder)).isEqualTo(new LocalDisk().volumeOf(other));
    try (FileSystem memory = Jimfs.newFileSystem()) {
      assertThat(local.volumeOf(memory.getPath("").toAbsolutePath()))
          .isNotEqualTo(local.volumeOf(folder));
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
    disk.growBy(320_000 - freeBytes());
    try (Store store = open(true)) {
      store.delete(key(0));
      store.put(key(1), noise(0, 100));
      IntStream.range(0, 5).forEach(second -> ticker.tick());
      assertThat(store.stats().compactionBytesWritten() + store.stats().backgroundFailures())
          .isZero();
      assertThat(store.stats().backgroundWorkPending()).isFalse();

      disk.growBy(1 << 20);
      ticker.tick();
      assertThat(store.stats().sortedRuns()).isOne();
      assertThat(keysOf(store, KeyRange.all())).hasSize(4799);
    }
  }
}
