package io.bloomery.concurrency;

import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.error.StoreException;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.UnsyncedDisk;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StalledWritersTest {
  private static final int WRITES = 400;

  @TempDir Path folder;
  private final ManualTicker ticker = new ManualTicker();
  private final CompletableFuture<Runnable> endOfMerge = new CompletableFuture<>();
  private final List<Thread> threads = new ArrayList<>();
  private final List<FutureTask<Boolean>> writers = new ArrayList<>();

  /** Returns a store that has too many runs, with three writers waiting behind held merges. */
  private Store stalled() throws InterruptedException {
    return stalled(11, 11 + 80);
  }

  private Store stalled(int runsAtOpen, int runsAtStall) throws InterruptedException {
    Options.Builder options = RealFiles.churning().memtableBytes(1 << 10);
    try (Store store = RealFiles.openUnsynced(folder, options.autoCompaction(false))) {
      for (int run = 0; run < runsAtOpen; run++) {
        Fixtures.fill(store, 0, 2, 1);
        store.flush();
      }
    }
    CountDownLatch merging = new CountDownLatch(1);
    UnsyncedDisk disk =
        UnsyncedDisk.onSync(
            path -> {
              if (path.toString().endsWith(".sst") && isInAMerge()) {
                merging.countDown();
                endOfMerge.join().run();
              }
            });
    Store store =
        StoreBridge.open(
            folder, options.autoCompaction(true).build(), new Environment(disk, ticker));
    merging.await();
    for (int writer = 1; writer <= 3; writer++) {
      startWriter(store, writer * WRITES);
    }
    await(
        () ->
            store.stats().sortedRuns() >= runsAtStall
                && store.stats().stalls() > 0
                && threads.stream().allMatch(t -> t.getState() == Thread.State.WAITING));
    assertThat(store.get(key(1))).as("a read during the stall").isEqualTo(noise(1, 100));
    return store;
  }

  private static boolean isInAMerge() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith(".CompactionJob")));
  }

  private void startWriter(Store store, int first) {
    FutureTask<Boolean> writer =
        new FutureTask<>(
            () -> {
              Fixtures.fill(store, first, first + WRITES, 1);
              return Thread.interrupted();
            });
    Thread thread = new Thread(writer);
    writers.add(writer);
    threads.add(thread);
    thread.start();
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(1);
    }
  }

  @Test
  void interruptedWritersResumeWithTheirFlagsSet() throws Exception {
    try (Store store = stalled()) {
      threads.forEach(Thread::interrupt);
      endOfMerge.complete(() -> {});
      for (FutureTask<Boolean> writer : writers) {
        assertThat(writer.get()).isTrue();
      }
      for (int i = WRITES; i < 4 * WRITES; i++) {
        assertThat(store.get(key(i))).isEqualTo(noise(i, 100));
      }
    }
  }

  @Test
  void aBacklogFromEarlierOpensIsMergedBeforeItGrows() throws Exception {
    try (Store store = stalled(56, 56)) {
      long runsAtStall = store.stats().sortedRuns();
      endOfMerge.complete(() -> {});
      for (FutureTask<Boolean> writer : writers) {
        writer.get();
      }
      assertThat(runsAtStall).isEqualTo(56);
    }
  }

  @Test
  void aFailedMergeFailsEveryWriterWithItsCause() throws Exception {
    assertWritersFailWhen(
        () -> {
          throw new StoreException("planted");
        });
  }

  @Test
  void anErrorInTheBackgroundFailsEveryWriterWithItsCause() throws Exception {
    assertWritersFailWhen(
        () -> {
          throw new OutOfMemoryError("planted");
        });
  }

  private void assertWritersFailWhen(Runnable merge) throws InterruptedException {
    try (Store store = stalled()) {
      endOfMerge.complete(merge);
      for (FutureTask<Boolean> writer : writers) {
        assertThatThrownBy(writer::get)
            .cause()
            .isInstanceOf(StoreException.class)
            .hasMessageContaining("planted");
      }
      assertThat(store.get(key(1))).isEqualTo(noise(1, 100));
    }
  }

  @Test
  void closeEndsTheStallOfEveryWriter() throws Exception {
    Store store = stalled();
    FutureTask<Void> closing = new FutureTask<>(store::close, null);
    Thread closer = new Thread(closing);
    closer.start();
    await(() -> closer.getState() == Thread.State.WAITING);
    endOfMerge.complete(() -> {});
    closing.get();
    for (FutureTask<Boolean> writer : writers) {
      assertThatThrownBy(writer::get).cause().isInstanceOf(IllegalStateException.class);
    }
    assertThat(Store.verify(folder).problems()).isEmpty();
  }

  @Test
  void anExecutorThatCannotStartAThreadFailsNoWriteAndIsAskedAgain() {
    AtomicBoolean exhausted = new AtomicBoolean(true);
    Options.Builder options =
        RealFiles.churning()
            .executor(
                task -> {
                  if (exhausted.get()) {
                    throw new InternalError("unable to create native thread");
                  }
                  task.run();
                });
    try (Store store =
        StoreBridge.open(folder, options.build(), new Environment(new UnsyncedDisk(), ticker))) {
      Fixtures.fill(store, 0, 1_000, 1);
      assertThat(store.stats().backgroundWorkPending()).isTrue();
      exhausted.set(false);
      ticker.tick();
      assertThat(store.stats().backgroundWorkPending()).isFalse();
    }
  }

  @Test
  void anErrorInATickDoesNotReachTheTimerWhichWouldEndTheTicks() {
    AtomicBoolean failOnce = new AtomicBoolean();
    Options.Builder options =
        RealFiles.options()
            .clock(
                () -> {
                  if (failOnce.getAndSet(false)) {
                    throw new InternalError("planted");
                  }
                  return Instant.EPOCH;
                });
    Store store =
        StoreBridge.open(folder, options.build(), new Environment(new UnsyncedDisk(), ticker));
    try (store) {
      failOnce.set(true);
      ticker.tick();
      assertThat(failOnce).isFalse();
    }
  }
}
