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
import io.bloomery.error.StoreException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dead rows that no count of deletions shows, at a sixteenth of the default sizes. */
class GarbageTest {
  private static final int MIB = 1 << 20;
  private static final int ROWS = 42_000;

  @TempDir Path folder;
  private final ManualTicker ticker = new ManualTicker();
  private Store store;
  private boolean failsToReadBlocks;

  @BeforeEach
  void open() {
    Options options =
        Options.builder()
            .memtableBytes(MIB)
            .tableBytes(MIB)
            .blockCacheBytes(0)
            .executor(Runnable::run)
            .build();
    Disk disk =
        new UnsyncedDisk() {
          @Override
          protected byte[] read(Path path, ReadableFile file, long offset, int length) {
            if (failsToReadBlocks && length == 4096) {
              throw new StoreException("planted");
            }
            return super.read(path, file, offset, length);
          }
        };
    store = StoreBridge.open(folder, options, new Environment(disk, ticker));
  }

  @AfterEach
  void close() {
    store.close();
  }

  private void load() {
    IntStream.range(0, ROWS).map(i -> i * 11 % ROWS).forEach(i -> store.put(key(i), noise(i, 100)));
    store.compact();
  }

  private void rest() {
    ticker.rest();
    assertThat(store.stats().backgroundWorkPending()).isFalse();
  }

  private long bytes() {
    return store.stats().tableBytes() + store.stats().memtableBytes();
  }

  @ParameterizedTest
  @CsvSource({
    "200000, deleted, false",
    "200000, overwritten, true",
    "12000, deleted, true",
    "12000, overwritten, false",
    "3000, deleted, false"
  })
  void aFewLargeValuesAmongManySmallRowsGiveBackTheirSpace(int size, String how, boolean reopens) {
    load();
    long before = bytes();
    int count = 6 * MIB / size;
    List<byte[]> large = IntStream.range(0, count).mapToObj(i -> key(i * (ROWS / count))).toList();
    large.forEach(key -> store.put(key, noise(Arrays.hashCode(key), size)));
    store.compact();

    if (how.equals("deleted")) {
      large.forEach(store::delete);
    } else {
      large.forEach(key -> store.put(key, noise(2, 100)));
    }
    if (reopens) {
      store.close();
      open();
    } else {
      assertThat(store.stats().backgroundWorkPending()).isTrue();
    }
    rest();

    assertThat(bytes()).isLessThan(before * 11 / 10);
    assertThat(keysOf(store, KeyRange.all())).hasSize(ROWS - (how.equals("deleted") ? count : 0));
  }

  @Test
  void deadRowsThatAReadErrorHidAreFoundAfterTheNextFlush() {
    load();
    long before = bytes();
    failsToReadBlocks = true;
    store.deleteRange(KeyRange.between(key(10), key(ROWS / 7)));
    store.flush();
    assertThat(bytes()).isGreaterThan(before);

    failsToReadBlocks = false;
    store.put(key(ROWS), noise(0, 100));
    store.flush();

    assertThat(bytes()).isLessThan(before * 88 / 100);
  }

  @ParameterizedTest
  @CsvSource({"0, false", "3, false", "3, true", "6, true"})
  void oneTenantOfSevenThatIsDroppedGivesBackItsSpace(int tenant, boolean reopens) {
    load();
    long before = bytes();

    store.put(key(0), noise(0, 100));
    store.put(key(ROWS), noise(0, 100));
    store.deleteRange(KeyRange.between(key(tenant * ROWS / 7), key((tenant + 1) * ROWS / 7)));
    if (reopens) {
      store.close();
      open();
    }
    rest();

    assertThat(bytes()).isLessThan(before * 88 / 100);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theFirstRowBehindManySmallDeletedRangesIsSoonFoundInAFewBlocks(boolean flushes) {
    load();
    for (int first = 0; first < 600; first += 3) {
      store.deleteRange(KeyRange.between(key(first), key(first + 3)));
    }
    if (flushes) {
      store.flush();
    }
    Runnable findFirst =
        () -> {
          try (Cursor rows = store.scan(KeyRange.all())) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.key()).isEqualTo(key(600));
          }
        };
    assertThat(during(store, findFirst).blockReads()).isGreaterThan(15);

    for (int round = 0; round < 30; round++) {
      findFirst.run();
      store.put(key(ROWS), noise(round, 10)); // So the store is never at rest.
      ticker.tick();
    }

    assertThat(during(store, findFirst).blockReads()).isLessThan(4);
  }

  @Test
  void nestedRangesThatWereKeptForSnapshotsGoWhenThoseAreClosed() {
    load();
    List<Snapshot> snapshots = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      store.deleteRange(KeyRange.between(key(1100 - i), key(1101 + i)));
      snapshots.add(store.snapshot());
    }
    IntStream.range(0, 3000).forEach(i -> store.put(key(14 * i), noise(i, 100)));
    store.flush();
    rest();
    assertThat(rangeDeletions()).isGreaterThanOrEqualTo(100);

    snapshots.forEach(Snapshot::close);
    ticker.tick();

    assertThat(rangeDeletions()).isLessThan(10);
  }

  private long rangeDeletions() {
    return store.stats().tableStats().stream().mapToLong(TableStats::rangeDeletions).sum();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void compactingAFewRowsRewritesOnlyTheTablesNearThem(boolean withRanges) {
    load();
    KeyRange few = KeyRange.between(key(20_000), key(20_100));
    store.put(key(1), noise(0, 100));
    store.put(key(ROWS - 1), noise(0, 100));
    IntStream.range(20_000, 20_100).forEach(i -> store.delete(key(i)));
    if (withRanges) {
      store.deleteRange(KeyRange.between(key(5), key(7)));
      store.deleteRange(KeyRange.between(key(ROWS - 7), key(ROWS - 5)));
    }

    Stats stats = during(store, () -> store.compactRange(few));

    assertThat(stats.compactionBytesWritten()).isBetween(1L, MIB * 12L / 10);
    assertThat(stats.tableStats()).allMatch(table -> table.deletions() == 0);
    assertThat(keysOf(store, KeyRange.all())).hasSize(ROWS - 100 - (withRanges ? 4 : 0));
  }
}
