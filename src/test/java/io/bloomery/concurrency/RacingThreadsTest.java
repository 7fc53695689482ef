package io.bloomery.concurrency;

import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.internal.base.Bytes;
import io.bloomery.options.Durability;
import io.bloomery.options.KeyRange;
import io.bloomery.options.ReadMode;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.RealFiles;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RacingThreadsTest {
  private static final int SCALE = Fixtures.LONG ? 20 : 1;
  private static final int KEYS = 300;
  private static final KeyRange FILLED = KeyRange.between(key(0), key(KEYS));

  @TempDir Path parent;

  /** Every kind of call, on a store that holds {@code KEYS} keys which none of them changes. */
  private List<IntConsumer> callsOn(Store store, AtomicInteger lastWritten) {
    return List.of(
        i -> assertThat(store.get(key(i % KEYS))).isEqualTo(noise(i % KEYS, 100)),
        i -> assertThat(store.getAll(List.of(key(7), key(KEYS - 1)))).doesNotContainNull(),
        i ->
            assertThat(Fixtures.keysOf(store, i % 2 == 0 ? FILLED : FILLED.reversed()))
                .hasSize(KEYS),
        i -> {
          try (Snapshot snapshot = store.snapshot()) {
            assertThat(snapshot.contains(key(i % KEYS))).isTrue();
            long tables = store.stats().tables();
            store.explain(key(i % KEYS)); // Throws if those were the figures of a closed store.
            assertThat(tables).isPositive();
          }
        },
        i -> {
          store.put(key(KEYS + i), noise(i, 2_000));
          lastWritten.set(i);
        },
        i -> {
          assertThat(store.putIfAbsent(key(0), new byte[0])).isFalse();
          store.sync();
          store.compact();
        },
        i -> {
          // Enough to earn range filters, whose builds then race the other calls.
          for (int n = 0; n < 100; n++) {
            byte[] key = key((i + n) % KEYS);
            assertThat(Fixtures.keysOf(store, KeyRange.prefix(key))).hasSize(1);
            assertThat(Fixtures.keysOf(store, KeyRange.prefix(Bytes.successor(key)))).isEmpty();
          }
        },
        i -> store.checkpoint(parent.resolve("copy-" + store.hashCode() + "-" + i)));
  }

  @ParameterizedTest
  @EnumSource
  void aCallThatRacesCloseIsRightOrThrowsIllegalStateException(ReadMode mode) throws Exception {
    RealFiles.assumeSupported(mode);
    for (int round = 0; round < 12 * SCALE; round++) {
      Path folder = parent.resolve("store" + round);
      Durability durability = round % 2 == 0 ? Durability.BUFFERED : Durability.SYNCED;
      Store store =
          RealFiles.openUnsynced(
              folder, RealFiles.churning().readMode(mode).durability(durability));
      Fixtures.fill(store, 0, KEYS, 1);
      store.flush();
      AtomicInteger lastWritten = new AtomicInteger(-1);
      List<IntConsumer> calls = callsOn(store, lastWritten);
      CountDownLatch running = new CountDownLatch(calls.size());
      CompletableFuture<Void> closing = onNewThread(() -> closeAfter(running, store));
      Fixtures.onThreads(calls.size(), thread -> repeatUntilClosed(calls.get(thread), running));
      closing.get();

      try (Store reopened = RealFiles.openUnsynced(folder, RealFiles.options())) {
        assertThat(Fixtures.keysOf(reopened, KeyRange.all()))
            .as("each put that returned, and none that was refused")
            .hasSize(KEYS + lastWritten.get() + 1);
      }
    }
  }

  private static CompletableFuture<Void> onNewThread(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }

  private static void closeAfter(CountDownLatch running, Store store) {
    while (running.getCount() > 0) {
      LockSupport.parkNanos(100_000);
    }
    store.close();
  }

  private static void repeatUntilClosed(IntConsumer call, CountDownLatch running) {
    try {
      call.accept(0);
    } finally {
      running.countDown();
    }
    try {
      for (int i = 1; ; i++) {
        call.accept(i);
      }
    } catch (IllegalStateException e) {
      assertThat(e).hasMessageContaining("closed");
    }
  }

  @ParameterizedTest
  @EnumSource
  void anInterruptBeforeACallFailsNothingAndStaysSet(ReadMode mode) {
    RealFiles.assumeSupported(mode);
    Thread.currentThread().interrupt();
    try {
      for (int round = 0; round < 2; round++) {
        try (Store store =
            Store.open(parent.resolve("store"), RealFiles.churning().readMode(mode).build())) {
          Fixtures.fill(store, 0, KEYS, 1);
          store.flush();
          for (IntConsumer call : callsOn(store, new AtomicInteger())) {
            call.accept(round);
            assertThat(Thread.currentThread().isInterrupted()).isTrue();
          }
        }
      }
      assertThat(Store.verify(parent.resolve("store")).problems()).isEmpty();
      assertThat(Thread.currentThread().isInterrupted()).isTrue();
    } finally {
      Thread.interrupted();
    }
  }

  @ParameterizedTest
  @EnumSource
  void interruptsDuringCallsFailNoThreadAndNoneIsLost(ReadMode mode) throws Exception {
    RealFiles.assumeSupported(mode);
    try (Store store =
        RealFiles.openUnsynced(parent.resolve("store"), RealFiles.churning().readMode(mode))) {
      Fixtures.fill(store, 0, KEYS, 1);
      store.flush();
      List<IntConsumer> calls = callsOn(store, new AtomicInteger());
      Fixtures.onThreads(calls.size(), thread -> repeatUnderInterrupts(calls.get(thread)));
      assertThat(Fixtures.keysOf(store, FILLED)).hasSize(KEYS);
    }
  }

  /** The next interrupt is sent only when the last was seen, so one that is lost is noticed. */
  private static void repeatUnderInterrupts(IntConsumer call) {
    Thread caller = Thread.currentThread();
    int calls = 0;
    for (int round = 0; round < 25 * SCALE; round++) {
      CompletableFuture<Void> sent = onNewThread(caller::interrupt);
      while (!sent.isDone()) {
        call.accept(calls++);
      }
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void readersSeeWholeBatchesAndWritersTheirOwnWritesWhileCompactionRuns() throws Exception {
    List<byte[]> keys = IntStream.range(0, 12).mapToObj(i -> key(i * 1_000)).toList();
    AtomicInteger returned = new AtomicInteger();
    AtomicBoolean done = new AtomicBoolean();
    AtomicInteger reads = new AtomicInteger();
    try (Store store = RealFiles.openUnsynced(parent, RealFiles.churning().tableBytes(1 << 10))) {
      writeVersion(store, keys, 0);
      Fixtures.onThreads(
          4,
          thread -> {
            try {
              for (int i = 1; !done.get() && (thread > 0 || i <= 2_000 * SCALE); i++) {
                if (thread == 0) {
                  writeVersion(store, keys, i);
                  returned.set(i);
                } else {
                  readOneVersion(store, keys, i, returned.get());
                  checkOwnWrite(store, key(i % 12 * 1_000 + thread), i);
                  reads.incrementAndGet();
                }
              }
            } finally {
              done.set(true);
            }
          });
      assertThat(store.stats().compactions()).isGreaterThan(10);
      assertThat(reads.get()).isPositive();
    }
  }

  private static void writeVersion(Store store, List<byte[]> keys, int version) {
    WriteBatch batch = new WriteBatch();
    // A reader that saw a part of the batch would find keys missing.
    keys.forEach(batch::delete);
    keys.forEach(key -> batch.put(key, ByteBuffer.allocate(40).putInt(version).array()));
    store.write(batch);
  }

  private static void checkOwnWrite(Store store, byte[] key, int number) {
    store.put(key, noise(number, 8));
    assertThat(store.get(key)).isEqualTo(noise(number, 8));
    store.delete(key);
    assertThat(store.get(key)).isNull();
  }

  private static void readOneVersion(Store store, List<byte[]> keys, int turn, int atLeast) {
    List<byte[]> values = new ArrayList<>();
    switch (turn % 4) {
      case 0 -> values.addAll(store.getAll(keys));
      case 1 -> {
        try (Snapshot snapshot = store.snapshot()) {
          keys.forEach(key -> values.add(snapshot.get(key)));
        }
      }
      default -> {
        KeyRange range = turn % 4 == 2 ? KeyRange.all() : KeyRange.all().reversed();
        try (Cursor cursor = store.scan(range)) {
          while (cursor.next()) {
            values.add(cursor.value());
          }
        }
        values.removeIf(value -> value.length == 8);
      }
    }
    assertThat(values).hasSameSizeAs(keys).doesNotContainNull().containsOnly(values.get(0));
    assertThat(ByteBuffer.wrap(values.get(0)).getInt()).isGreaterThanOrEqualTo(atLeast);
  }
}
