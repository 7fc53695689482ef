package io.bloomery.concurrency;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.onThreads;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.StoreWriter;
import io.bloomery.Transaction;
import io.bloomery.WriteBatch;
import io.bloomery.error.ConflictException;
import io.bloomery.internal.base.Uninterruptibly;
import io.bloomery.options.Durability;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.RealFiles;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RacingTransactionsTest {
  private static final byte[] COUNTER = bytes("counter");

  @TempDir Path folder;

  private Store open(Durability durability) {
    return RealFiles.openUnsynced(folder, RealFiles.churning().durability(durability));
  }

  private static int numberOf(byte[] value) {
    return value == null ? 0 : ByteBuffer.wrap(value).getInt();
  }

  @SuppressWarnings("ThreadPriorityCheck") // The yield only makes a conflict more likely.
  private static int increment(StoreWriter writer) {
    int next = numberOf(writer.get(COUNTER)) + 1;
    Thread.yield();
    writer.put(COUNTER, ByteBuffer.allocate(4).putInt(next).array());
    return next;
  }

  @ParameterizedTest
  @EnumSource
  void sixteenThreadsOnOneCounterLoseNoUpdate(Durability durability) throws Exception {
    Set<Integer> results = ConcurrentHashMap.newKeySet();
    try (Store store = open(durability)) {
      onThreads(
          16,
          thread -> {
            for (int i = 0; i < 200; i++) {
              results.add(store.transact(RacingTransactionsTest::increment));
            }
          });
      assertThat(numberOf(store.get(COUNTER))).isEqualTo(3200);
      assertThat(results).hasSize(3200);
    }
  }

  @Test
  void ofTwoWhoEachSeeTheOtherOnCallOnlyOneLeaves() throws Exception {
    try (Store store = open(Durability.BUFFERED)) {
      for (int round = 0; round < 100; round++) {
        store.write(new WriteBatch().put(key(0), COUNTER).put(key(1), COUNTER));
        assertThat(
                commitsOfRace(
                    store,
                    2,
                    (transaction, me) -> {
                      if (transaction.contains(key(1 - me))) {
                        transaction.delete(key(me));
                      }
                    }))
            .isOne();
        assertThat(keysOf(store, KeyRange.all())).hasSize(1);
      }
    }
  }

  @Test
  void ofManyWhoEachSeeAnEmptyRangeOnlyOneFillsIt() throws Exception {
    try (Store store = open(Durability.BUFFERED)) {
      for (int round = 0; round < 50; round++) {
        String room = "room" + round;
        assertThat(
                commitsOfRace(
                    store,
                    4,
                    (transaction, me) -> {
                      if (keysOf(transaction.keyspace(room), KeyRange.all()).isEmpty()) {
                        transaction.keyspace(room).put(key(me), COUNTER);
                      }
                    }))
            .isOne();
        assertThat(keysOf(store.keyspace(room), KeyRange.all())).hasSize(1);
      }
    }
  }

  /** All threads do their work before any commits. */
  private static int commitsOfRace(Store store, int threads, ObjIntConsumer<Transaction> work)
      throws Exception {
    Phaser done = new Phaser(threads);
    AtomicInteger commits = new AtomicInteger();
    onThreads(
        threads,
        thread -> {
          try (Transaction transaction = store.begin()) {
            work.accept(transaction, thread);
            done.arriveAndAwaitAdvance();
            transaction.commit();
            commits.incrementAndGet();
          } catch (ConflictException e) {
            assertThat(commits.get()).isLessThanOrEqualTo(1);
          }
        });
    return commits.get();
  }

  @Test
  void aLeaseThatExpiresWhileItsHolderWorksIsNotUsed() {
    ManualClock clock = new ManualClock();
    try (Store store = RealFiles.openUnsynced(folder, RealFiles.options().clock(clock))) {
      store.put(key(0), COUNTER, Duration.ofSeconds(1));
      boolean hadLease =
          store.transact(
              transaction -> {
                boolean hasLease = transaction.contains(key(0));
                CompletableFuture.runAsync(() -> clock.advance(Duration.ofSeconds(1))).join();
                return hasLease && transaction.putIfAbsent(key(1), COUNTER);
              });
      assertThat(hadLease).isFalse();
      assertThat(store.get(key(1))).isNull();
    }
  }

  @Test
  void workThatPlainWritersAlwaysOvertakeStillCommits() throws Exception {
    AtomicBoolean isDone = new AtomicBoolean();
    AtomicInteger tries = new AtomicInteger();
    try (Store store = open(Durability.BUFFERED)) {
      onThreads(
          4,
          thread -> {
            if (thread > 0) {
              while (!isDone.get()) {
                store.put(COUNTER, new byte[4]);
              }
              return;
            }
            try {
              while (tries.get() < 4) {
                tries.set(0);
                store.transact(
                    transaction -> {
                      tries.incrementAndGet();
                      increment(transaction);
                      LockSupport.parkNanos(20_000_000);
                      return transaction.putIfAbsent(key(0), COUNTER);
                    });
              }
            } finally {
              isDone.set(true);
            }
          });
      assertThat(store.get(key(0))).isEqualTo(COUNTER);
    }
  }

  @Test
  void workEndsHoweverManyWaitForATurnAndHoweverManyWrite() throws Exception {
    int transactions = Fixtures.LONG ? 200 : 60;
    AtomicInteger running = new AtomicInteger(transactions);
    try (Store store = RealFiles.openUnsynced(folder, RealFiles.options())) {
      onThreads(
          3 * transactions,
          thread -> {
            if (thread >= transactions) {
              while (running.get() > 0) {
                store.put(COUNTER, new byte[4]);
                LockSupport.parkNanos(1_000_000);
              }
              return;
            }
            try {
              store.transact(
                  transaction -> {
                    increment(transaction);
                    LockSupport.parkNanos(30_000_000);
                    return transaction.putIfAbsent(key(thread), COUNTER);
                  });
            } finally {
              running.decrementAndGet();
            }
          });
      assertThat(keysOf(store, KeyRange.all())).hasSize(transactions + 1);
    }
  }

  /** A put that had waited would go ahead only after a second, and so spoil the turn. */
  @Test
  void aTurnHoldsBackOnlyTheWritesThatCouldSpoilIt() throws Exception {
    AtomicInteger tries = new AtomicInteger();
    try (Store store = open(Durability.BUFFERED)) {
      FutureTask<Integer> rival = new FutureTask<>(() -> increment(store));
      int result =
          store.transact(
              transaction -> {
                if (tries.incrementAndGet() <= 3) {
                  CompletableFuture.runAsync(() -> increment(store)).join();
                } else if (tries.get() == 4) {
                  Thread writer = new Thread(rival);
                  writer.start();
                  while (writer.getState() != Thread.State.TIMED_WAITING) {
                    Thread.onSpinWait();
                  }
                  CompletableFuture.runAsync(() -> writeOtherKeys(store)).join();
                }
                return increment(transaction);
              });
      rival.get();
      assertThat(result).isEqualTo(4);
      assertThat(tries).hasValue(4);
    }
  }

  /** The transaction takes a turn of its own, beside the other. */
  private static void writeOtherKeys(Store store) {
    store.deleteRange(KeyRange.from(key(0)));
    AtomicInteger tries = new AtomicInteger();
    store.transact(
        transaction -> {
          if (tries.incrementAndGet() <= 3) {
            // A pool's thread that waits might run the task itself, inside this transaction.
            CompletableFuture.runAsync(
                    () -> store.put(key(0), COUNTER), task -> new Thread(task).start())
                .join();
          }
          transaction.put(key(1), transaction.contains(key(0)) ? COUNTER : new byte[0]);
          return null;
        });
    assertThat(tries).hasValue(4);
  }

  @Test
  void workThatReadsOtherKeysAtEachTryEndsToo() {
    AtomicInteger tries = new AtomicInteger();
    List<Thread> writers = new ArrayList<>();
    try (Store store = open(Durability.BUFFERED)) {
      store.transact(
          transaction -> {
            byte[] next = key(tries.incrementAndGet());
            Thread writer = new Thread(() -> store.put(next, COUNTER));
            writers.add(writer);
            writer.start();
            while (writer.isAlive() && writer.getState() != Thread.State.TIMED_WAITING) {
              Thread.onSpinWait();
            }
            return transaction.putIfAbsent(next, next);
          });
      writers.forEach(Uninterruptibly::join);
      assertThat(tries).hasValue(7);
    }
  }

  @Test
  void workDuringWhichAKeyAlwaysExpiresGivesUp() {
    ManualClock clock = new ManualClock();
    AtomicInteger tries = new AtomicInteger();
    try (Store store = RealFiles.openUnsynced(folder, RealFiles.options().clock(clock))) {
      IntStream.rangeClosed(1, 40).forEach(i -> store.put(key(i), COUNTER, Duration.ofSeconds(i)));
      assertThatThrownBy(
              () ->
                  store.transact(
                      transaction -> {
                        transaction.put(COUNTER, transaction.get(key(tries.incrementAndGet())));
                        clock.advance(Duration.ofSeconds(1));
                        return null;
                      }))
          .isInstanceOf(ConflictException.class);
      assertThat(tries).hasValue(32);
    }
  }

  @Test
  void workThatWaitsForAnotherWriterDoesNotDeadlockInItsTurn() {
    AtomicInteger tries = new AtomicInteger();
    try (Store store = open(Durability.BUFFERED)) {
      Thread.currentThread().interrupt();
      int result =
          store.transact(
              transaction -> {
                if (tries.incrementAndGet() <= 4) {
                  CompletableFuture.runAsync(() -> increment(store)).join();
                }
                return increment(transaction);
              });
      assertThat(Thread.interrupted()).isTrue();
      assertThat(result).isEqualTo(5);
    }
  }
}
