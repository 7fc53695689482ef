package io.bloomery.crash;

import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.CorruptionException;
import io.bloomery.error.WritesRefusedException;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.QuietLog;
import io.bloomery.rig.SizedDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Fills a disk with rows of many shapes, from one store or from many. Every put that was accepted
 * must be kept, every store must open again, and deleting must make room. Sizes are a 256th of the
 * defaults.
 */
@ExtendWith(QuietLog.class)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FullDiskSweepTest {
  private static final int TABLE_BYTES = 64 << 10;
  private static final int LONGEST_REST_TICKS = 16;

  /** With no log, {@code isKilled} stands for a store that stays open. */
  record Case(
      int keyBytes,
      int valueBytes,
      boolean hasLog,
      int stores,
      boolean isDamaged,
      boolean isKilled,
      boolean hasThreads) {}

  @TempDir Path root;
  private final ManualTicker ticker = new ManualTicker();
  private final List<Store> stores = new ArrayList<>();
  private Case shape;
  private SizedDisk disk;
  private Path folder;

  /** Values of 1,780 bytes are padded the most, and long keys are repeated in the index. */
  static List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    int[][] sizes = {
      {13, Fixtures.LONG ? 0 : 30}, {13, 100}, {13, 1780}, {13, 3590}, {13, 20_000}, {1900, 10}
    };
    for (int size = 0; size < sizes.length; size++) {
      for (int bits = 0; bits < 32; bits++) {
        // The usual run has each size with and without a log, and each of the others in turn.
        if (Fixtures.LONG || bits >> 1 == (5 * size + 11 * (bits & 1) + 3) % 16) {
          cases.add(
              new Case(
                  sizes[size][0],
                  sizes[size][1],
                  (bits & 1) == 0,
                  (bits & 2) == 0 ? 1 : 12,
                  (bits & 4) != 0,
                  (bits & 8) != 0,
                  (bits & 16) != 0));
        }
      }
    }
    return cases;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void everyPutIsKeptAndDeletingFreesTheDisk(Case shape) throws IOException {
    this.shape = shape;
    long diskBytes = shape.stores == 1 ? 1 << 20 : 3 << 20;
    disk = new SizedDisk(diskBytes);
    folder = root.resolve("first");
    openAll();
    int[] rows = fillUp(new int[shape.stores]);
    assertThat(disk.freeBytes(folder)).as("the room that is left").isLessThan(diskBytes / 3);

    if (shape.isKilled && shape.hasLog) {
      await();
      SizedDisk killed = disk.afterKill(folder, root.resolve("second"));
      closeAll();
      disk = killed;
      folder = root.resolve("second");
      openAll();
    } else if (!shape.isKilled) {
      closeAll();
      openAll();
    }
    checkRows(rows, false);
    if (shape.isDamaged) {
      damageATable();
    }

    long freeWhenFull = disk.freeBytes(folder);
    for (int store = 0; store < shape.stores; store++) {
      for (int row = 0; row < rows[store]; row += 2) {
        stores.get(store).delete(key(row));
      }
    }
    await();
    assertThat(disk.freeBytes(folder) - freeWhenFull)
        .as("the room that came back")
        .isGreaterThan(diskBytes / 8);
    int[] more = fillUp(rows.clone());
    assertThat(IntStream.of(more).sum()).isGreaterThan(IntStream.of(rows).sum() * 9 / 8);
    closeAll();
    openAll();
    checkRows(rows, true);
    closeAll();
  }

  private void openAll() {
    Options.Builder options =
        Options.builder()
            .memtableBytes(TABLE_BYTES)
            .tableBytes(TABLE_BYTES)
            .writeAheadLog(shape.hasLog);
    if (!shape.hasThreads) {
      options.executor(Runnable::run);
    }
    for (int store = 0; store < shape.stores; store++) {
      stores.add(
          StoreBridge.open(
              folder.resolve("store" + store), options.build(), new Environment(disk, ticker)));
    }
  }

  private void closeAll() {
    stores.forEach(Store::close);
    stores.clear();
    assertThat(disk.overflows()).as("writes that found the disk full").isZero();
  }

  /** A merge whose room a writer took has failed, and is not pending until it has rested. */
  private void await() {
    awaitPending();
    for (long seen = 0; seen < failures(); ) {
      seen = failures();
      IntStream.range(0, LONGEST_REST_TICKS).forEach(tick -> ticker.tick());
      awaitPending();
    }
  }

  private long failures() {
    return stores.stream().mapToLong(store -> store.stats().backgroundFailures()).sum();
  }

  /** One store's work can make another's due, which only a tick starts. */
  private void awaitPending() {
    int millis = 0;
    do {
      if (millis++ % 100 == 0) {
        ticker.tick();
      }
      LockSupport.parkNanos(1_000_000);
    } while (stores.stream().anyMatch(store -> store.stats().backgroundWorkPending()));
  }

  private byte[] key(int row) {
    return noise(row, shape.keyBytes);
  }

  private byte[] value(int row) {
    return noise(~row, shape.valueBytes);
  }

  /** Puts a row in each store in turn, until all refuse. Returns how many rows each then has. */
  private int[] fillUp(int[] rows) {
    for (int refusals = 0; refusals < rows.length; ) {
      refusals = 0;
      for (int store = 0; store < rows.length; store++) {
        try {
          stores.get(store).put(key(rows[store]), value(rows[store]));
          rows[store]++;
        } catch (WritesRefusedException e) {
          assertThat(e.needsReopen()).isFalse();
          refusals++;
        }
      }
    }
    return rows;
  }

  /** The newest table lies over all the others. A scan makes the store find the damage. */
  private void damageATable() throws IOException {
    closeAll();
    openAll();
    stores.get(0).flush();
    await();
    String newest = stores.get(0).stats().tableStats().get(0).fileName();
    closeAll();
    Fixtures.flipBit(folder.resolve("store0").resolve(newest), 10);
    openAll();
    assertThatThrownBy(() -> readEveryValue(stores.get(0))).isInstanceOf(CorruptionException.class);
  }

  private static void readEveryValue(Store store) {
    try (Cursor cursor = store.scan(KeyRange.all())) {
      while (cursor.next()) {
        cursor.value();
      }
    }
  }

  private void checkRows(int[] rows, boolean isHalfDeleted) {
    int unreadable = 0;
    for (int store = 0; store < rows.length; store++) {
      for (int row = 0; row < rows[store]; row++) {
        try {
          assertThat(stores.get(store).get(key(row)))
              .isEqualTo(isHalfDeleted && row % 2 == 0 ? null : value(row));
        } catch (CorruptionException e) {
          unreadable++;
        }
      }
    }
    assertThat(unreadable)
        .as("rows in a damaged block")
        .isLessThanOrEqualTo(shape.isDamaged && isHalfDeleted ? 250 : 0);
  }
}
