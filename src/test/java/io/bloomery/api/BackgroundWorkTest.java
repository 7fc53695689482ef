package io.bloomery.api;

import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.Durability;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.options.SharedBlockCache;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.rig.Warnings;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class BackgroundWorkTest {
  @TempDir Path folder;
  private final ManualTicker ticker = new ManualTicker();

  private Store open(String name, Options.Builder options) {
    Environment fast = new Environment(new UnsyncedDisk(), ticker);
    return StoreBridge.open(folder.resolve(name), options.build(), fast);
  }

  private static Options.Builder small() {
    return Options.builder().memtableBytes(16_000).tableBytes(16_000);
  }

  @Test
  void overwritesLeaveFewRunsAndLittleWaste() {
    try (Store store = open("store", small().executor(Runnable::run))) {
      new Random(1).ints(40_000, 0, 10_000).forEach(i -> store.put(key(i), noise(i, 100)));
      assertThat(store.stats().tableBytes()).isLessThan(10_000 * 130 * 15 / 10);
      assertThat(store.stats().backgroundWorkPending()).isTrue();

      ticker.rest();
      Stats stats = store.stats();

      assertThat(stats.sortedRuns()).isLessThanOrEqualTo(3);
      assertThat(stats.tableBytes()).isLessThan(10_000 * 130 * 11 / 10);
      assertThat(stats.compactionBytesWritten()).isBetween(1L, 4 * stats.flushBytesWritten());
      assertThat(stats.backgroundWorkPending()).isFalse();
      assertThat(Fixtures.files(folder.resolve("store"), ".sst")).hasSize((int) stats.tables());
      assertThat(Fixtures.files(folder.resolve("store"), ".log"))
          .as("the log in use, and perhaps an empty one for the next memtable")
          .hasSizeLessThanOrEqualTo(2)
          .filteredOn(log -> log.toFile().length() > 0)
          .hasSizeLessThanOrEqualTo(1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLoadIsMergedOnceWhenItEnds(boolean flushes) {
    try (Store store = open("store", small().executor(Runnable::run))) {
      IntStream.range(0, 4000).forEach(i -> store.put(noise(i, 13), noise(i, 100)));
      ticker.tick();
      assertThat(store.stats().sortedRuns()).isGreaterThan(30).isEqualTo(store.stats().flushes());
      assertThat(store.stats().backgroundWorkPending()).isTrue();

      if (flushes) {
        store.flush();
      } else {
        ticker.tick();
      }

      Stats stats = store.stats();
      assertThat(stats.sortedRuns()).isOne();
      assertThat(stats.compactionBytesWritten()).isLessThan(stats.flushBytesWritten() * 11 / 10);
      assertThat(stats.backgroundWorkPending()).isFalse();
    }
  }

  @Test
  void aCloseMergesTheRunsThatHavePiledUpSinceTheOpen() {
    assertThat(runsAfterPutsAndClose(0, 4000)).isOne();
    assertThat(runsAfterPutsAndClose(4000, 7000)).isLessThanOrEqualTo(2);
  }

  @Test
  void aCloseDoesNotWaitForRunsThatTheOpenFound() {
    long runs;
    try (Store store = open("store", small().autoCompaction(false))) {
      IntStream.range(0, 4000).forEach(i -> store.put(noise(i, 13), noise(i, 100)));
      store.flush();
      runs = store.stats().sortedRuns();
    }
    try (Store store = open("store", small().executor(Runnable::run))) {
      store.put(key(1), noise(1, 100));
    }
    try (Store store = open("store", small().readOnly(true))) {
      assertThat(store.stats().sortedRuns()).isEqualTo(runs).isGreaterThan(30);
    }
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aThreadThatTheCloseWaitsForMayCloseToo() {
    AtomicReference<Store> closing = new AtomicReference<>();
    CompletableFuture<Void> hasHelperClosed = new CompletableFuture<>();
    Thread closer = Thread.currentThread();
    Disk closesAgain =
        UnsyncedDisk.onSync(
            synced -> {
              if (closing.get() != null && synced.toString().endsWith(".sst")) {
                closing.get().close();
                if (Thread.currentThread().equals(closer)) {
                  hasHelperClosed.join();
                }
                hasHelperClosed.complete(null);
              }
            });
    Executor executor =
        task -> (closing.get() == null ? task : (Runnable) new Thread(task)::start).run();
    Options options = small().executor(executor).build();
    Store store =
        StoreBridge.open(folder.resolve("store"), options, new Environment(closesAgain, ticker));
    IntStream.range(0, 4000).forEach(i -> store.put(noise(i, 13), noise(i, 100)));

    closing.set(store);
    store.close();

    assertThat(hasHelperClosed).isDone();
    try (Store reopened = open("store", small().readOnly(true))) {
      assertThat(keysOf(reopened, KeyRange.all())).hasSize(4000);
    }
  }

  @Test
  void aMergeThatFailsAtTheCloseIsOnlyAWarning() {
    AtomicBoolean isClosing = new AtomicBoolean();
    Disk failing =
        UnsyncedDisk.onSync(
            synced -> {
              if (isClosing.get() && synced.toString().endsWith(".sst")) {
                throw new InternalError("planted");
              }
            });
    Options options = small().executor(Runnable::run).build();
    try (Warnings warnings = new Warnings()) {
      try (Store store =
          StoreBridge.open(folder.resolve("store"), options, new Environment(failing, ticker))) {
        IntStream.range(0, 4000).forEach(i -> store.put(noise(i, 13), noise(i, 100)));
        isClosing.set(true);
      }
      assertThat(warnings.texts()).anyMatch(text -> text.contains("planted"));
    }
    try (Store reopened = open("store", small().readOnly(true))) {
      assertThat(keysOf(reopened, KeyRange.all())).hasSize(4000);
    }
  }

  private long runsAfterPutsAndClose(int from, int to) {
    try (Store store = open("store", small().executor(Runnable::run))) {
      IntStream.range(from, to).forEach(i -> store.put(noise(i, 13), noise(i, 100)));
      assertThat(store.stats().sortedRuns()).isGreaterThan(20);
    }
    try (Store store = open("store", small().readOnly(true))) {
      IntStream.range(0, to)
          .forEach(i -> assertThat(store.get(noise(i, 13))).isEqualTo(noise(i, 100)));
      return store.stats().sortedRuns();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gets with no filter", "scans of missing prefixes"})
  void readersWhoFindNothingKeepAStoreFlatWhileItIsWritten(String readers) {
    boolean scans = readers.startsWith("scans");
    Options.Builder options = scans ? small().prefixLength(4) : small().filter(FilterPolicy.none());
    try (Store store = open("store", options.executor(Runnable::run))) {
      for (int i = 0; i < 4000; i++) {
        store.put(noise(i, 13), noise(i, 100));
        if (scans) {
          assertThat(keysOf(store, KeyRange.prefix(noise(-1 - i, 6)))).isEmpty();
        } else {
          assertThat(store.get(noise(-1 - i, 13))).isNull();
        }
      }
      assertThat(store.stats().flushes()).isGreaterThan(30);
      assertThat(store.stats().sortedRuns()).isLessThan(16);
    }
  }

  @Test
  void aLongLoadKeepsItsRunsBoundedAndIsNeverOnTheDiskTwice() {
    AtomicLong peak = new AtomicLong();
    Path path = folder.resolve("store");
    Disk watched =
        UnsyncedDisk.onSync(
            synced -> {
              if (synced.toString().contains("MANIFEST")) {
                long bytes =
                    Fixtures.files(path, "").stream()
                        .mapToLong(each -> each.toFile().length())
                        .sum();
                peak.accumulateAndGet(bytes, Math::max);
              }
            });
    Options options = small().executor(Runnable::run).build();
    try (Store store = StoreBridge.open(path, options, new Environment(watched, ticker))) {
      for (int i = 0; i < 6000; i++) {
        store.put(noise(i, 13), noise(i, 1000));
        if (i % 100 == 0) {
          assertThat(store.stats().sortedRuns()).isLessThanOrEqualTo(48);
        }
      }
      store.flush();

      Stats stats = store.stats();
      assertThat(stats.sortedRuns()).isLessThanOrEqualTo(2);
      assertThat(stats.compactionBytesWritten()).isLessThan(stats.flushBytesWritten() * 25 / 10);
      assertThat(peak.get()).isLessThan(stats.tableBytes() * 125 / 100);
    }
  }

  @Test
  void keysWrittenInOrderAreMovedDownAndNotRewritten() {
    try (Store store = open("store", small().executor(Runnable::run))) {
      fill(store, 0, 10_000, 1);

      assertThat(store.stats().compactions()).isPositive();
      assertThat(store.stats().compactionBytesWritten()).isZero();
    }
  }

  @Test
  void writersDoTheWorkThatTheExecutorNeverDoes() {
    try (Store store = open("store", small().executor(task -> {}))) {
      for (int round = 0; round < 50; round++) {
        fill(store, round, 15_000, 50);
        assertThat(store.stats().sortedRuns()).isLessThanOrEqualTo(58);
        assertThat(store.stats().memtableBytes()).isLessThan(2 * 17_500);
      }
      assertThat(store.stats().stalls()).isPositive();
      assertThat(store.stats().stallNanos()).isPositive();
      assertThat(keysOf(store, KeyRange.all())).hasSize(15_000);
    }
  }

  @Test
  void withoutAutoCompactionRunsPileUpUntilCompactLeavesOne() {
    try (Store store = open("store", manual())) {
      for (int round = 0; round < 30; round++) {
        fill(store, round, 300, 30);
        store.flush();
      }
      assertThat(store.stats().sortedRuns()).isEqualTo(30).isEqualTo(store.stats().flushes());
      assertThat(store.stats().stalls()).isZero();

      store.compact();
      assertThat(store.stats().sortedRuns()).isOne();
      assertThat(store.stats().estimatedKeys()).isEqualTo(300);
    }
  }

  @Test
  void manyStoresShareOneThreadAndOneCache() throws Exception {
    ExecutorService executor = Executors.newSingleThreadExecutor();
    SharedBlockCache cache = SharedBlockCache.ofBytes(300_000);
    Options.Builder shared = small().executor(executor).blockCache(cache);
    List<Store> stores = IntStream.range(0, 4).mapToObj(i -> open("store" + i, shared)).toList();
    Fixtures.onThreads(
        4,
        owner -> {
          Store store = stores.get(owner);
          IntStream.range(0, 2000).forEach(i -> store.put(key(i), noise(4 * i + owner, 100)));
          store.compact();
          IntStream.range(0, 2000)
              .forEach(i -> assertThat(store.get(key(i))).isEqualTo(noise(4 * i + owner, 100)));
        });
    try (Store idle = open("idle", shared)) {
      assertThat(idle.stats().blockCacheBytes()).isBetween(200_000L, 300_000L);
      stores.forEach(Store::close);
      assertThat(idle.stats().blockCacheBytes()).isZero();
    }
    assertThat(executor.isShutdown()).isFalse();
    executor.shutdown();
  }

  @Test
  void syncedWritersShareASyncAndAreNotSeenBeforeIt() throws Exception {
    var gate = new java.util.concurrent.Semaphore(0);
    Disk slow =
        UnsyncedDisk.onSync(
            path -> {
              if (path.toString().endsWith(".log")) {
                gate.acquireUninterruptibly();
              }
            });
    Options synced = manual().durability(Durability.SYNCED).build();
    try (Store store =
        StoreBridge.open(folder, synced, new Environment(slow, new ManualTicker()))) {
      Fixtures.onThreads(
          9,
          thread -> {
            if (thread < 8) {
              store.put(key(thread), noise(thread, 100));
              assertThat(store.contains(key(thread))).isTrue();
              return;
            }
            while (store.stats().estimatedKeys() < 8) {
              Thread.onSpinWait();
            }
            List<String> seen = keysOf(store, KeyRange.all());
            gate.release(100);
            assertThat(seen).isEmpty();
          });
      assertThat(store.stats().logSyncs()).isBetween(1L, 2L);
    }
  }

  @Test
  void diagnosticsGoToTheSystemLogger() {
    var logger = java.util.logging.Logger.getLogger("io.bloomery");
    List<String> messages = new CopyOnWriteArrayList<>();
    logger.setLevel(java.util.logging.Level.FINE);
    logger.setFilter(record -> !messages.add(record.getMessage()));
    try (Store store = open("store", manual())) {
      fill(store, 0, 10, 1);
      store.compact();
    } finally {
      logger.setLevel(null);
      logger.setFilter(null);
    }
    assertThat(messages)
        .anyMatch(m -> m.startsWith("flushed"))
        .anyMatch(m -> m.startsWith("compacted"));
  }
}
