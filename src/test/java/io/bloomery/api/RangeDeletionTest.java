package io.bloomery.api;

import static io.bloomery.rig.Fixtures.during;
import static io.bloomery.rig.Fixtures.files;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.WriteBatch;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.stats.Explanation;
import io.bloomery.stats.Stats;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RangeDeletionTest {
  private static final int ROWS = 100_000;

  @TempDir Path folder;
  private final ManualTicker ticker = new ManualTicker();

  /** At a sixteenth of the default sizes. */
  private Store open(Options.Builder options) {
    options.memtableBytes(1 << 20).tableBytes(1 << 20).blockCacheBytes(0).executor(Runnable::run);
    return StoreBridge.open(
        folder.resolve("store"), options.build(), new Environment(new UnsyncedDisk(), ticker));
  }

  @Test
  void nineTenthsOfAStoreGoWithOneSmallWriteAndCostNoReadsAndNoSpace() {
    KeyRange dropped = KeyRange.between(key(ROWS / 20), key(ROWS - ROWS / 20));
    try (Store store = open(Options.builder())) {
      fill(store, 0, ROWS, 1);
      store.flush();
      Stats before = store.stats();
      store.deleteRange(dropped);
      assertThat(store.stats().minus(before).logBytesWritten()).isLessThan(100);
      assertCostsNoReads(store, dropped);

      ticker.tick();
      Stats after = store.stats().minus(before);
      assertThat(after.tableBytes()).isLessThan(before.tableBytes() * 11 / 100);
      assertThat(after.compactionBytesRead()).isLessThan(before.tableBytes() / 5);
      assertThat(keysOf(store, KeyRange.all())).hasSize(ROWS / 10);
    }
  }

  @Test
  void aSnapshotKeepsTheRowsAtNoCostToOtherReadersUntilItCloses() {
    KeyRange dropped = KeyRange.between(key(ROWS / 20), key(ROWS - ROWS / 20));
    try (Store store = open(Options.builder())) {
      fill(store, 0, ROWS, 1);
      try (Snapshot snapshot = store.snapshot()) {
        store.deleteRange(dropped);
        store.compact();
        assertThat(store.stats().tables()).isGreaterThan(5);
        assertCostsNoReads(store, dropped);
        assertThat(keysOf(snapshot, KeyRange.all())).hasSize(ROWS);
      }
      ticker.tick();
      assertThat(store.stats().tableBytes()).isLessThan(ROWS * 14L);
    }
  }

  private static void assertCostsNoReads(Store store, KeyRange dropped) {
    for (KeyRange range : List.of(dropped, dropped.reversed())) {
      Stats scan = during(store, () -> assertThat(keysOf(store, range)).isEmpty());
      assertThat(scan.blockReads()).isLessThanOrEqualTo(2 * scan.sortedRuns());
    }
    assertThat(
            during(
                    store,
                    () ->
                        IntStream.range(ROWS / 10, ROWS / 2)
                            .forEach(i -> assertThat(store.get(key(i))).isNull()))
                .blockReads())
        .isZero();
  }

  @Test
  void aTableWhoseFilterSaysNoStillDeletes() {
    try (Store store = open(manual())) {
      fill(store, 0, 100, 1);
      store.flush();
      store.write(
          new WriteBatch()
              .put(key(10), key(0))
              .deleteRange(KeyRange.from(key(10)))
              .put(key(99), key(1)));
      store.flush();
      assertThat(store.stats().tableStats().get(0).rangeDeletions()).isOne();
      assertThat(store.explain(key(50)).steps())
          .last()
          .satisfies(
              step -> {
                assertThat(step.outcome()).isEqualTo(Explanation.Outcome.DELETED);
                assertThat(step.table().run()).isZero();
              });
      assertThat(store.getAll(List.of(key(9), key(10), key(50), key(99))))
          .containsExactly(noise(9, 100), null, null, key(1));
      assertThat(store.putIfAbsent(key(50), key(2))).isTrue();
    }
  }

  @Test
  void rangesAtTheEdgesOfTheKeySpaceDeleteJustTheirKeys() {
    byte[] last = new byte[Store.MAX_KEY_BYTES];
    Arrays.fill(last, (byte) 0xFF);
    try (Store store = open(manual())) {
      store.deleteRange(KeyRange.all());
      store.put(new byte[0], key(0));
      store.put(last, key(0));
      store.flush();
      store.deleteRange(KeyRange.between(last, last));
      assertThatThrownBy(
              () -> store.deleteRange(KeyRange.from(Arrays.copyOf(last, last.length + 1))))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("lower bound");
      assertThat(keysOf(store, KeyRange.all())).hasSize(2);
      store.deleteRange(KeyRange.all().reversed());
      store.flush();
    }
    try (Store store = open(manual())) {
      assertThat(keysOf(store, KeyRange.all())).isEmpty();
      assertThat(store.stats().tableStats().get(0).blocks()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void manyDeletionsAllocateAboutInProportionWhetherApartOrNested(boolean nested) {
    assertThat(bytesAllocatedFor(32_000, nested)).isLessThan(12 * bytesAllocatedFor(4000, nested));
  }

  private long bytesAllocatedFor(int deletions, boolean nested) {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (Store store = RealFiles.openUnsynced(folder.resolve("many" + deletions), manual())) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < deletions; i++) {
        store.deleteRange(KeyRange.between(key(nested ? 0 : 3 * i), key(3 * i + 2)));
        assertThat(store.get(key(3 * i + 1))).isNull();
      }
      store.flush();
      return threads.getCurrentThreadAllocatedBytes() - before;
    }
  }

  @Test
  void repairKeepsRangeDeletionsOrReportsTheirLoss() throws IOException {
    Path path = folder.resolve("store");
    try (Store store = open(manual())) {
      fill(store, 0, 100, 1);
      store.flush();
      store.deleteRange(KeyRange.between(key(10), key(20)));
      store.flush();
    }
    Path table = files(path, ".sst").get(1);
    byte[] whole = Files.readAllBytes(table);
    Files.write(table, Arrays.copyOf(whole, whole.length - 10));
    assertThat(Store.repair(path, folder.resolve("without the end")).keys()).isEqualTo(90);

    Files.write(table, whole);
    Fixtures.flipBit(table, 3);
    assertThatThrownBy(() -> open(manual())).isInstanceOf(CorruptionException.class);
    assertThat(Store.repair(path, folder.resolve("without the spans")).losses())
        .singleElement()
        .satisfies(
            loss -> {
              assertThat(loss.smallestKey()).isEqualTo(key(10));
              assertThat(loss.largestKey()).isEqualTo(key(20));
            });
  }

  @Test
  void compactRangeRewritesOnlyWhatOverlapsAndEstimatesAreWithinTwoBlocksARun() {
    try (Store store = open(manual())) {
      fill(store, 0, ROWS, 1);
      store.compact();
      double bytesPerRow = (double) store.stats().tableBytes() / ROWS;
      assertThat(store.estimatedBytes(KeyRange.all())).isEqualTo(store.stats().tableBytes());
      for (int rows : List.of(0, 1, 100, 5000, 60_000)) {
        assertThat((double) store.estimatedBytes(KeyRange.between(key(777), key(777 + rows))))
            .isCloseTo(rows * bytesPerRow, within(2 * 4096.0));
      }
      IntStream.range(0, 1000).forEach(i -> store.delete(key(i)));
      Stats merge = during(store, () -> store.compactRange(KeyRange.between(key(0), key(1000))));
      assertThat(merge.compactionBytesRead()).isBetween(1L << 20, 2L << 20);
      assertThat(merge.sortedRuns()).isOne();
      assertThat(store.estimatedBytes(KeyRange.between(key(0), key(1000)))).isZero();
    }
  }

  @Test
  void theEndsThatOpenRangesAreGivenCountTowardsTheirBatch(@TempDir Path other) {
    byte[] longest = new byte[Store.MAX_KEY_BYTES];
    WriteBatch batch = new WriteBatch();
    IntStream.range(0, 8000).forEach(i -> batch.deleteRange(KeyRange.all()));
    try (Store store = Store.open(other)) {
      store.put(longest, longest);
      assertThatThrownBy(() -> store.write(batch))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("open ranges");
      assertThat(store.get(longest)).isEqualTo(longest);
    }
  }
}
