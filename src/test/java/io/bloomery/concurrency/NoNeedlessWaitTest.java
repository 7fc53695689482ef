package io.bloomery.concurrency;

import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.Transaction;
import io.bloomery.error.ConflictException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Holds one thread inside a file operation, and shows that others do not wait for it. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NoNeedlessWaitTest {
  @TempDir Path folder;

  private final ManualTicker ticker = new ManualTicker();
  private final Queue<Runnable> background = new ConcurrentLinkedQueue<>();
  private final AtomicInteger syncs = new AtomicInteger();

  private final CompletableFuture<Void> held = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private volatile Thread victim;
  private volatile String holdAt;

  private Store open(Options.Builder options) {
    Disk disk =
        new UnsyncedDisk() {
          @Override
          protected void sync(Path path, WritableFile file) {
            syncs.incrementAndGet();
            holdIfAsked("sync " + path);
          }

          @Override
          protected byte[] read(Path path, ReadableFile file, long offset, int length) {
            holdIfAsked("read " + path);
            return file.read(offset, length);
          }
        };
    return StoreBridge.open(folder, options.build(), new Environment(disk, ticker));
  }

  private void holdIfAsked(String operation) {
    if (Thread.currentThread() == victim && operation.matches(holdAt)) {
      held.complete(null);
      released.join();
    }
  }

  /** Runs {@code meanwhile} while {@code call} is held at an operation, and then lets it end. */
  private void whileHeld(String operation, Runnable call, Runnable meanwhile) throws Exception {
    FutureTask<Void> task = new FutureTask<>(call, null);
    holdAt = operation;
    victim = new Thread(task);
    victim.start();
    held.join();
    try {
      meanwhile.run();
    } finally {
      released.complete(null);
    }
    task.get();
  }

  private void runBackground() {
    for (Runnable job = background.poll(); job != null; job = background.poll()) {
      job.run();
    }
  }

  @Test
  void aWriterSyncsNothingWhileTheBackgroundKeepsUp() {
    try (Store store = open(RealFiles.churning().executor(background::add))) {
      for (int i = 0; i < 2000; i++) {
        int before = syncs.get();
        store.put(key(i), noise(i, 100));
        assertThat(syncs).hasValue(before);
        runBackground();
      }
      assertThat(store.stats().flushes()).isGreaterThan(10);
      assertThat(store.stats().stalls() + store.stats().logSyncs()).isZero();
    }
  }

  @Test
  void aTickSyncsTheLogAndHandsOtherWorkOver() {
    ManualClock clock = new ManualClock();
    try (Store store = open(RealFiles.churning().executor(background::add).clock(clock))) {
      store.put(key(0), noise(0, 1000), Duration.ofSeconds(1));
      clock.advance(Duration.ofSeconds(1));
      int before = syncs.get();
      ticker.tick();
      assertThat(syncs).hasValue(before + 1);
      runBackground();
      assertThat(store.stats().flushes()).isOne();
    }
  }

  @Test
  void writesGoOnWhileAFlushCallWaitsForTheManifest() throws Exception {
    try (Store store = open(RealFiles.churning())) {
      fill(store, 0, 10, 1);
      whileHeld("sync .*MANIFEST.*", store::flush, () -> fill(store, 10, 20, 1));
      assertThat(keysOf(store, KeyRange.all())).hasSize(20);
    }
  }

  @Test
  void aSlowFlushOfASmallMemtableLeavesWritersAllTheRestOfTheMemory() throws Exception {
    try (Store store = open(RealFiles.churning().executor(Runnable::run))) {
      fill(store, 0, 10, 1);
      whileHeld(
          "sync .*sst",
          store::flush,
          () -> {
            fill(store, 10, 180, 1);
            assertThat(store.stats().stalls()).isZero();
            assertThat(store.stats().memtableBytes()).isGreaterThan(24 << 10);
          });
      assertThat(keysOf(store, KeyRange.all())).hasSize(180);
    }
  }

  /** The sleep is asked for by the clock, so it can be longer than this but never shorter. */
  @Test
  void anInterruptedWriterServesItsOwnDelay() throws Exception {
    try (Store store = open(Options.builder().memtableBytes(1 << 20).executor(task -> {}))) {
      store.put(key(0), new byte[1 << 20]);
      whileHeld(
          "sync .*sst",
          store::flush,
          () -> {
            store.put(key(1), new byte[1_000_000]);
            Thread.currentThread().interrupt();
            Stats delayed = Fixtures.during(store, () -> store.put(key(2), new byte[30_000]));
            assertThat(Thread.interrupted()).isTrue();
            assertThat(delayed.stalls()).isOne();
            assertThat(delayed.stallNanos()).isGreaterThanOrEqualTo(10_000_000);
            assertThat(Fixtures.during(store, () -> store.put(key(3), new byte[0])).stalls())
                .isZero();
          });
    }
  }

  @Test
  void aMemtableIsFrozenWhileAnotherThreadWritesTheManifest() throws Exception {
    try (Store store = open(RealFiles.churning().executor(background::add))) {
      fill(store, 0, 80, 1);
      runBackground();
      whileHeld(
          "sync .*MANIFEST.*",
          () -> store.setFilterPolicy(FilterPolicy.bloom(5)),
          () -> fill(store, 80, 150, 1));
      runBackground();
      assertThat(store.stats().flushes()).isOne();
    }
  }

  @Test
  void writesGoOnThroughALongCompactAndNoDeletedRowReturns() throws Exception {
    try (Store store = open(RealFiles.churning().executor(Runnable::run))) {
      fill(store, 0, 3000, 1);
      store.flush();
      Snapshot before = store.snapshot();
      whileHeld(
          "sync .*sst",
          store::compact,
          () -> {
            for (int round = 0; round < 30; round++) {
              fill(store, 3000 + round, 9000, 30);
              IntStream.range(100 * round, 100 * round + 99).forEach(i -> store.delete(key(i)));
            }
            assertThat(store.stats().flushes()).isGreaterThan(80);
            assertThat(store.stats().compactions()).isGreaterThan(1);
            assertThat(store.stats().stalls()).isZero();
            assertThat(keysOf(store, KeyRange.all())).hasSize(6030);
          });
      assertThat(keysOf(store, KeyRange.all())).hasSize(6030);
      assertThat(keysOf(before, KeyRange.all())).hasSize(3000);
    }
  }

  @Test
  void statsAndGetsDoNotWaitForFilterColumnsToBeRead() throws Exception {
    try (Store store = open(Fixtures.manual().filter(FilterPolicy.ribbon(3)))) {
      fill(store, 0, 5000, 1);
      store.flush();
      long small = store.stats().filterBytes();
      whileHeld(
          "read .*sst",
          () -> store.setFilterPolicy(FilterPolicy.ribbon(12)),
          () -> {
            assertThat(store.stats().filterBytes()).isEqualTo(small);
            assertThat(store.get(key(7))).isEqualTo(noise(7, 100));
          });
      assertThat(store.stats().filterBytes()).isGreaterThan(3 * small);
    }
  }

  @Test
  void writesGoOnWhileAPutIfAbsentReadsATableAndItStillSeesThem() throws Exception {
    try (Store store = open(Fixtures.manual().useFilters(false))) {
      fill(store, 0, 10, 2);
      store.flush();
      whileHeld(
          "read .*sst",
          () -> assertThat(store.putIfAbsent(key(3), noise(1, 1))).isFalse(),
          () -> {
            store.put(key(3), noise(3, 100));
            store.flush();
          });
      assertThat(store.get(key(3))).isEqualTo(noise(3, 100));
    }
  }

  @Test
  void writesGoOnWhileACommitChecksATableAndItStillSeesThem() throws Exception {
    try (Store store = open(Fixtures.manual().useFilters(false));
        Transaction transaction = store.begin()) {
      assertThat(keysOf(transaction, KeyRange.between(key(3), key(4)))).isEmpty();
      transaction.delete(key(0));
      fill(store, 0, 10, 2);
      store.flush();
      whileHeld(
          "read .*sst",
          () -> assertThatThrownBy(transaction::commit).isInstanceOf(ConflictException.class),
          () -> {
            store.put(key(3), noise(3, 100));
            store.flush();
          });
    }
  }
}
