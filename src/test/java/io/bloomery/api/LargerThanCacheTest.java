package io.bloomery.api;

import static io.bloomery.rig.Fixtures.during;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.UnsyncedDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A store of 3,000 blocks in 12 tables, with a cache of 100 blocks. */
class LargerThanCacheTest {
  private static final int ROWS = 100_000;
  private static final int ROWS_PER_BLOCK = 40;

  @TempDir Path folder;
  private final AtomicLong bytesRead = new AtomicLong();

  @BeforeEach
  void write() {
    try (Store store = RealFiles.openUnsynced(folder, manual().tableBytes(1 << 20))) {
      fill(store, 0, ROWS, 1);
      store.compact();
    }
  }

  private Store open() {
    Disk disk =
        new UnsyncedDisk() {
          @Override
          protected byte[] read(Path path, ReadableFile file, long offset, int length) {
            bytesRead.addAndGet(length);
            return file.read(offset, length);
          }
        };
    Options options =
        Options.builder()
            .blockCacheBytes(100 * 4144)
            .memtableBytes(64 << 10)
            .tableBytes(1 << 20)
            .executor(Runnable::run)
            .build();
    return StoreBridge.open(folder, options, new Environment(disk, new ManualTicker()));
  }

  private static long blockReads(Store store, int firstBlock, int blocks) {
    return during(
            store,
            () ->
                IntStream.range(firstBlock, firstBlock + blocks)
                    .map(block -> block * ROWS_PER_BLOCK)
                    .forEach(row -> assertThat(store.get(key(row))).isEqualTo(noise(row, 100))))
        .blockReads();
  }

  @Test
  void blocksThatAreReadOnceDoNotEvictThoseThatAreReadOften() {
    try (Store store = open()) {
      assertThat(blockReads(store, 0, 50)).isEqualTo(50);
      assertThat(blockReads(store, 100, 2000)).isEqualTo(2000);
      IntStream.range(0, 500)
          .forEach(i -> keysOf(store, KeyRange.between(key(5000 + 150 * i), key(5020 + 150 * i))));
      assertThat(blockReads(store, 0, 50)).isZero();
    }
  }

  @Test
  void aFullCacheTakesInALoopThatFitsOnItsSecondRound() {
    try (Store store = open()) {
      blockReads(store, 0, 500);
      assertThat(blockReads(store, 1000, 90)).isEqualTo(90);
      assertThat(blockReads(store, 1000, 90)).isEqualTo(90);
      assertThat(blockReads(store, 1000, 90)).isZero();
    }
  }

  @Test
  void anOpenAndAGetReadTheIndexAndFilterOfOneTable() {
    try (Store store = open()) {
      assertThat(store.get(key(7))).isEqualTo(noise(7, 100));
      long first = bytesRead.get();
      assertThat(store.stats().filterBytes()).isGreaterThanOrEqualTo(ROWS * 10 / 8);
      assertThat(first).isLessThan(bytesRead.get() / 4);
    }
  }

  @Test
  void aFilterThatIsFoundDamagedLaterIsAnErrorAndNeverAnAbsentKey() throws IOException {
    Path table = Fixtures.files(folder, ".sst").get(0);
    Fixtures.flipBit(table, Files.size(table) - 2000);
    try (Store store = open()) {
      for (Runnable read :
          List.<Runnable>of(
              () -> store.get(key(7)),
              () -> store.getAll(List.of(key(7))),
              () -> store.explain(key(7)),
              () -> store.putIfAbsent(key(7), key(7)),
              () -> keysOf(store, KeyRange.all()))) {
        assertThatThrownBy(read::run)
            .isInstanceOfSatisfying(
                CorruptionException.class, e -> assertThat(e.file()).isEqualTo(table));
      }
      assertThat(store.stats().damagedTables()).containsExactly(table.getFileName().toString());

      store.setFilterPolicy(FilterPolicy.ribbon(10));
      store.delete(key(7));
      fill(store, 1, ROWS, 20);
      store.flush();
      assertThat(store.get(key(7))).isNull();
      assertThat(store.get(key(ROWS - 1))).isEqualTo(noise(ROWS - 1, 100));
      assertThat(store.stats().writeFailure()).isEmpty();
    }
  }

  @Test
  void missesMergeRunsOnceTheyHavePaidForIt() {
    ManualTicker ticker = new ManualTicker();
    Options options = Options.builder().executor(Runnable::run).tableBytes(1 << 20).build();
    try (Store store =
        StoreBridge.open(folder, options, new Environment(new UnsyncedDisk(), ticker))) {
      for (int flush = 0; flush < 2; flush++) {
        fill(store, flush, ROWS, 8);
        store.flush();
      }
      byte[] missing = Arrays.copyOf(key(ROWS / 2), 17);
      IntConsumer miss =
          i -> assertThat(store.contains(ByteBuffer.wrap(missing).putInt(13, i).array())).isFalse();
      IntStream.range(0, 20_000).forEach(miss);
      store.put(key(0), noise(0, 100)); // So the store is not at rest.
      ticker.tick();
      assertThat(store.stats().sortedRuns()).isEqualTo(3);
      IntStream.range(0, 500_000).forEach(miss);
      store.put(key(0), noise(0, 100)); // So the store is not at rest.
      ticker.tick();
      assertThat(store.stats().sortedRuns()).isOne();
    }
  }
}
