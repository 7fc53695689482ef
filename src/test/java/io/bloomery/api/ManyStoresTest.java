package io.bloomery.api;

import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.Options;
import io.bloomery.options.SharedMemtableBudget;
import io.bloomery.rig.ChildJvm;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.UnsyncedDisk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Hundreds of stores in one process keep to their budget, and share threads fairly. */
@Timeout(120)
class ManyStoresTest {
  private static final int STORES = 400;
  private static final int MIB = 1 << 20;

  @TempDir Path folder;

  /** Prints what the stores keep: MiB of heap, and threads. */
  static final class Crowd {
    private Crowd() {}

    public static void main(String[] arguments) throws InterruptedException {
      Options.Builder options =
          Options.builder()
              .memtableBytes(256 * MIB)
              .memtableBudget(SharedMemtableBudget.ofBytes(8 * MIB));
      long before = usedHeap();
      List<Store> stores =
          IntStream.range(0, STORES)
              .mapToObj(i -> RealFiles.openUnsynced(Path.of(arguments[0], "store" + i), options))
              .toList();
      long empty = usedHeap();
      System.out.println((empty - before) / MIB);

      long most = 0;
      for (int round = 0; round < 4; round++) {
        for (Store store : stores) {
          Fixtures.fill(store, 50 * round, 50 * round + 50, 1);
        }
        // The least of a few readings, since one may catch the buffers of running flushes.
        long kept = Math.min(usedHeap(), Math.min(usedHeap(), usedHeap()));
        most = Math.max(most, kept - empty);
      }
      System.out.println(most / MIB);
      System.out.println(
          stores.stream().mapToLong(store -> store.stats().memtableBytes()).sum() / MIB);

      // Once each store has synced its last write, the timer has been round all of them.
      List<Long> syncs = stores.stream().map(store -> store.stats().logSyncs()).toList();
      stores.forEach(store -> store.put(key(0), key(0)));
      for (int i = 0; i < STORES; i++) {
        while (stores.get(i).stats().logSyncs() == syncs.get(i)
            && stores.get(i).stats().memtableBytes() > 0) {
          Thread.sleep(10);
        }
      }
      System.out.println(
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> thread.getName().startsWith("bloomery"))
              .count());
      stores.forEach(Store::close);
    }

    private static long usedHeap() {
      System.gc();
      return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
  }

  @Test
  void theirMemtablesKeepToTheBudgetAndIdleOnesKeepNoThreadEach() throws Exception {
    try (ChildJvm child =
        ChildJvm.withFlags(List.of("-XX:MarkSweepDeadRatio=0"), Crowd.class, folder)) {
      List<Integer> figures = child.finish().stream().map(Integer::valueOf).toList();
      assertThat(figures.get(0)).as("MiB for the empty stores").isLessThan(12);
      assertThat(figures.get(1)).as("MiB more, with their tables").isBetween(6, 11);
      assertThat(figures.get(2)).as("MiB of memtables by their own count").isBetween(6, 8);
      assertThat(figures.get(3)).as("threads").isLessThan(STORES / 4);
    }
  }

  @Test
  void aStoreWithManyMergesDueLetsAnotherHaveTheSharedThreadAfterEach() {
    Queue<Runnable> jobs = new ArrayDeque<>();
    ManualClock clock = new ManualClock();
    ManualTicker ticker = new ManualTicker();
    Options options =
        Options.builder()
            .memtableBytes(MIB)
            .tableBytes(100_000)
            .clock(clock)
            .executor(jobs::add)
            .build();
    Environment environment = new Environment(new UnsyncedDisk(), ticker);
    try (Store busy = StoreBridge.open(folder.resolve("busy"), options, environment);
        Store other = StoreBridge.open(folder.resolve("other"), options, environment)) {
      for (Store store : List.of(busy, other)) {
        IntStream.range(0, store == busy ? 2000 : 50)
            .forEach(row -> store.put(key(row), noise(row, 1000), Duration.ofHours(1)));
        store.compact();
      }
      runUntil(jobs, () -> false);
      clock.advance(Duration.ofHours(1));
      ticker.tick();

      runUntil(jobs, () -> other.stats().tables() == 0);
      assertThat(other.stats().tables()).isZero();
      assertThat(busy.stats().tables()).isPositive();
      runUntil(jobs, () -> false);
      assertThat(busy.stats().tables()).isZero();
    }
  }

  private static void runUntil(Queue<Runnable> jobs, BooleanSupplier isDone) {
    while (!isDone.getAsBoolean() && !jobs.isEmpty()) {
      jobs.remove().run();
    }
  }
}
