package io.bloomery.api;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.during;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.Compression;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The uses that leave garbage, at a sixteenth of the default sizes. They count work, and time none.
 */
class LivedInTest {
  private static final int MIB = 1 << 20;
  private static final int ROWS = 40_000;

  @TempDir Path folder;
  private final ManualClock clock = new ManualClock();
  private final ManualTicker ticker = new ManualTicker();
  private Store store;

  @BeforeEach
  void open() {
    reopen(options -> options);
  }

  private void reopen(UnaryOperator<Options.Builder> change) {
    if (store != null) {
      store.close();
    }
    Options.Builder options =
        Options.builder()
            .memtableBytes(MIB)
            .tableBytes(MIB)
            .blockCacheBytes(0)
            .clock(clock)
            .executor(Runnable::run);
    store =
        StoreBridge.open(
            folder, change.apply(options).build(), new Environment(new UnsyncedDisk(), ticker));
  }

  @AfterEach
  void close() {
    store.close();
  }

  private static List<Integer> shuffled(int count) {
    List<Integer> numbers = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(numbers, new Random(count));
    return numbers;
  }

  private void load(int rows) {
    shuffled(rows).forEach(i -> store.put(key(i), noise(i, 100)));
  }

  private long folderBytes() {
    return Fixtures.files(folder, "").stream().mapToLong(file -> file.toFile().length()).sum();
  }

  private long written() {
    return store.stats().flushBytesWritten() + store.stats().compactionBytesWritten();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "scattered",
        "ascending",
        "one stretch",
        "reopened",
        "unfiltered",
        "under an old snapshot"
      })
  void deletedRowsGiveBackTheirSpaceAndCostNoRead(String how) {
    reopen(
        options ->
            options.filter(
                how.equals("unfiltered") ? FilterPolicy.none() : FilterPolicy.bloom(10)));
    Snapshot old = how.equals("under an old snapshot") ? store.snapshot() : null;
    load(ROWS);
    long before = folderBytes();
    List<Integer> doomed = new ArrayList<>(shuffled(ROWS));
    doomed.removeIf(i -> how.equals("one stretch") ? i < ROWS / 20 : i % 20 == 0);
    if (how.equals("ascending")) {
      Collections.sort(doomed);
    }
    doomed.forEach(i -> store.delete(key(i)));
    if (how.equals("reopened")) {
      reopen(options -> options);
    }
    ticker.tick();

    assertThat(folderBytes()).isLessThan(before * 12 / 100);
    assertThat(keysOf(store, KeyRange.all())).hasSize(ROWS / 20);
    Stats gets = during(store, () -> doomed.forEach(i -> assertThat(store.get(key(i))).isNull()));
    if (!how.equals("unfiltered")) {
      assertThat(gets.blockReads()).isLessThan(doomed.size() * 5L / 100);
    }
    if (old != null) {
      assertThat(keysOf(old, KeyRange.all())).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void getsOfAFewDeletedRowsSoonStopReadingBlocks(boolean inBatches) {
    load(ROWS);
    store.compact();
    List<byte[]> deleted = IntStream.range(0, 1000).mapToObj(i -> key(40 * i)).toList();
    deleted.forEach(store::delete);
    store.flush();
    ticker.tick();
    assertThat(during(store, () -> deleted.forEach(store::get)).blockReads()).isEqualTo(1000);

    for (int round = 0; round < 10; round++) {
      if (inBatches) {
        store.getAll(deleted);
      } else {
        deleted.forEach(store::get);
      }
      ticker.tick();
    }
    assertThat(during(store, () -> deleted.forEach(store::get)).blockReads()).isLessThan(30);
  }

  @ParameterizedTest
  @CsvSource({"0, false", "3000, false", "0, true", "3000, true"})
  void aQueueKeepsFewDeadJobsBeforeItsHead(int backlog, boolean descending) {
    load(5000);
    IntFunction<byte[]> job = i -> bytes("job" + (descending ? 1_999_999 - i : 1_000_000 + i));
    KeyRange jobs =
        descending ? KeyRange.prefix(bytes("job")).reversed() : KeyRange.prefix(bytes("job"));
    for (int i = 0; i < backlog + 10_000; i++) {
      store.put(job.apply(i), noise(i, 100));
      if (i >= backlog) {
        try (Cursor head = store.scan(jobs)) {
          assertThat(head.next()).isTrue();
          assertThat(head.key()).isEqualTo(job.apply(i - backlog));
        }
        store.delete(job.apply(i - backlog));
      }
    }
    Stats stats = store.stats();
    assertThat(stats.tableStats().stream().mapToLong(TableStats::deletions).sum()).isLessThan(600);
    assertThat(stats.memtableBytes()).isLessThan(600 * 200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"in the memtable", "flushed", "over a row", "merged"})
  void aFewShortLivedRowsDoNotHaveASettledStoreRewritten(String where) {
    load(ROWS);
    store.compact();
    for (int run = 0; run < 3; run++) {
      Fixtures.fill(store, run, ROWS, 8);
      store.flush();
    }
    long rewritten = 0;
    for (int row = 0; row < 40; row++) {
      byte[] key = where.equals("over a row") ? key(997 * row) : Arrays.copyOf(key(997 * row), 20);
      store.put(key, noise(row, 100), Duration.ofSeconds(5));
      if (where.equals("merged") && row < 3) {
        store.compact();
      }
      long before = written();
      if (!where.equals("in the memtable")) {
        store.flush();
      }
      clock.advance(Duration.ofSeconds(6));
      ticker.tick();
      assertThat(store.get(key)).isNull();
      rewritten += written() - before;
    }
    assertThat(rewritten).isLessThan(50_000);
  }

  @ParameterizedTest
  @CsvSource({"5, false", "40, false", "150, false", "250, false", "40, true", "400, true"})
  void idsKeptForAWeekAreSeldomRewrittenAndTakeLittleSpace(int idsPerHour, boolean ascending) {
    int hoursPerWeek = 7 * 24;
    long mostSpace = 0;
    for (int hour = 0, id = 0; hour < 5 * hoursPerWeek; hour++) {
      for (int i = 0; i < idsPerHour; i++, id++) {
        store.put(ascending ? key(id) : noise(id, 13), noise(id, 100), Duration.ofDays(7));
      }
      clock.advance(Duration.ofHours(1));
      ticker.tick();
      mostSpace = Math.max(mostSpace, store.stats().tableBytes() + store.stats().memtableBytes());
    }
    long weekBytes = 131L * idsPerHour * hoursPerWeek;
    assertThat(written()).isLessThan(3 * 5 * weekBytes);
    assertThat(mostSpace).isLessThan(2 * weekBytes);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, -1})
  void aFlushAfterEachSmallPutLeavesFewTables(int step) {
    for (int i = 0; i < 600; i++) {
      store.put(key(1000 + step * i), noise(i, 100));
      store.flush();
      assertThat(store.stats().tables()).isLessThanOrEqualTo(12);
    }
    assertThat(store.stats().compactionBytesWritten())
        .isLessThan(5 * store.stats().flushBytesWritten());
    assertThat(keysOf(store, KeyRange.all())).hasSize(600);
  }

  @Test
  void smallFlushesAllOverALargeStoreDoNotRewriteIt() {
    load(ROWS);
    store.compact();
    Stats stats =
        during(
            store,
            () ->
                shuffled(600)
                    .forEach(
                        i -> {
                          store.put(key(61 * i), noise(i, 100));
                          store.flush();
                        }));
    assertThat(stats.sortedRuns()).isLessThanOrEqualTo(12);
    assertThat(stats.compactionBytesWritten()).isLessThan(stats.tableBytes() / 4);
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 1000, 10_000, 100_000})
  void aSortedLoadThatCompressesWellIsMoved(int valueBytes) {
    reopen(options -> options.compression(Compression.LZ4));
    IntStream.range(0, 10 * MIB / valueBytes).forEach(i -> store.put(key(i), new byte[valueBytes]));
    store.flush();
    assertThat(store.stats().compactions()).isPositive();
    assertThat(store.stats().compactionBytesWritten()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, -1})
  void aSortedLoadBetweenOldKeysIsMovedOnceItHasPartedThem(int step) {
    store.put(bytes("a"), bytes("first"));
    store.put(bytes("z"), bytes("last"));
    store.compact();
    IntStream.range(0, 20_000).forEach(i -> store.put(key(20_000 + step * i), noise(i, 1000)));
    assertThat(store.stats().compactionBytesWritten())
        .isLessThan(store.stats().flushBytesWritten() / 4);
    assertThat(keysOf(store, KeyRange.all())).hasSize(20_002);
  }

  @Test
  void aStoreComesToRestUnderASnapshotHoweverOftenReadersComplain() {
    load(ROWS / 4);
    IntStream.range(ROWS, ROWS + 2000)
        .forEach(i -> store.put(key(i), noise(i, 100), Duration.ofHours(1)));
    try (Snapshot snapshot = store.snapshot()) {
      IntStream.range(100, ROWS / 4).forEach(i -> store.delete(key(i)));
      clock.advance(Duration.ofHours(2));
      scanOften();
      Stats later = during(store, this::scanOften);
      assertThat(later.flushes() + later.compactions()).isZero();
      assertThat(later.backgroundWorkPending()).isFalse();
      assertThat(keysOf(snapshot, KeyRange.all())).hasSize(ROWS / 4 + 2000);
    }
    ticker.tick();
    assertThat(folderBytes()).isLessThan(20_000);
  }

  private void scanOften() {
    for (int round = 0; round < 60; round++) {
      assertThat(keysOf(store, KeyRange.all())).hasSize(100);
      ticker.tick();
    }
  }

  @Test
  void withoutAutoCompactionNoGarbageStartsAnyWork() {
    reopen(options -> options.autoCompaction(false));
    load(3000);
    IntStream.range(100, 3000).forEach(i -> store.delete(key(i)));
    scanOften();
    assertThat(store.stats().flushes() + store.stats().compactions()).isZero();
    assertThat(store.stats().backgroundWorkPending()).isFalse();
  }
}
