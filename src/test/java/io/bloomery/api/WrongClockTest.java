package io.bloomery.api;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.noise;
import static io.bloomery.rig.Sweeps.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.StoreReader;
import io.bloomery.Transaction;
import io.bloomery.WriteBatch;
import io.bloomery.error.ClockNotSetException;
import io.bloomery.error.ConflictException;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.WritableFile;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.ForwardingDisk;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.ManualMachine;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.SimulatedDisk;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A clock that jumps, or was never set, costs no row. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WrongClockTest {
  private static final byte[] K = bytes("k");
  private static final byte[] OTHER = bytes("other");
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Duration WEEK = Duration.ofDays(7);
  private static final Duration YEAR = Duration.ofDays(365);

  private final SimulatedDisk disk = new SimulatedDisk(0);
  private final ManualMachine machine = new ManualMachine();
  private final ManualClock clock = machine.clock;
  private final ManualTicker ticker = new ManualTicker();

  /** Runs once, when a file whose name ends in {@link #syncedFile} is next synced. */
  private Runnable duringSync = () -> {};

  private String syncedFile = ".sst";

  private Store open(Disk on, Path folder, boolean isTrusted) {
    Options.Builder options = Options.builder().executor(Runnable::run);
    Disk watched =
        new ForwardingDisk(on) {
          @Override
          protected void sync(Path path, WritableFile file) {
            if (path.toString().endsWith(syncedFile)) {
              Runnable once = duringSync;
              duringSync = () -> {};
              once.run();
            }
            file.sync();
          }
        };
    return StoreBridge.open(
        folder,
        (isTrusted ? options.clock(clock) : options).build(),
        machine.environment(watched, ticker));
  }

  private Store open(boolean isTrusted) {
    return open(disk, FOLDER, isTrusted);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void oneWrongReadingIsWrongOnlyOnce(boolean isTrusted) {
    try (Store store = open(isTrusted)) {
      store.put(K, K, WEEK);
      clock.advance(YEAR);
      assertThat(store.get(K)).isNull();
      clock.advance(YEAR.negated());

      store.put(OTHER, OTHER, clock.instant().plus(Duration.ofDays(30)));
      assertThat(store.putIfAbsent(bytes("lease"), K, MINUTE)).isTrue();
      store.compact();
      assertThat(store.get(K)).isEqualTo(K);
      assertThat(store.get(OTHER)).isEqualTo(OTHER);
      assertThat(store.expiresAt(bytes("lease"))).isEqualTo(clock.instant().plus(MINUTE));
    }
  }

  @Test
  void onlyAStepBackOfUnderASecondRevivesNothing() {
    try (Store store = open(false)) {
      store.put(K, K, MINUTE);
      machine.pass(MINUTE);
      assertThat(store.contains(K)).isFalse();
      clock.advance(Duration.ofMillis(-999));
      assertThat(store.contains(K)).isFalse();
      clock.advance(Duration.ofMillis(-1));
      assertThat(store.contains(K)).isTrue();
    }
  }

  @Test
  void nothingThatIsDoneDuringAJumpOfTheSystemsClockErasesARow() {
    Path copy = FOLDER.resolveSibling("copy");
    Store store = open(false);
    store.put(K, K, WEEK);
    store.flush();
    store.put(OTHER, OTHER, WEEK);

    clock.advance(YEAR);
    SimulatedDisk killed = disk.afterKill();
    open(killed, FOLDER, false).close();
    store.checkpoint(copy);
    store.compact();
    store.close();
    store = open(false);
    machine.pass(Duration.ofMinutes(59));
    ticker.tick();
    store.compact();
    assertThat(keysOf(store, KeyRange.all())).isEmpty();

    clock.advance(YEAR.negated());
    for (Store each : List.of(store, open(killed, FOLDER, false), open(disk, copy, false))) {
      assertThat(each.getAll(List.of(K, OTHER))).containsExactly(K, OTHER);
      each.close();
    }
  }

  @Test
  void aJumpIsBelievedAfterAnHourAndAFurtherOneAfterItsOwn() {
    try (Store store = open(false)) {
      fill(store, WEEK);
      store.put(K, K, YEAR);
      store.flush();
      clock.advance(Duration.ofDays(8));
      ticker.tick();
      machine.pass(Duration.ofMinutes(59));
      clock.advance(YEAR);
      ticker.tick();
      assertThat(store.stats().tableBytes()).isGreaterThan(100_000);

      machine.pass(MINUTE);
      ticker.tick();
      assertThat(store.stats().tableBytes()).isLessThan(1000);
      clock.advance(YEAR.negated());
      assertThat(store.get(K)).isEqualTo(K);
    }
  }

  @Test
  void aClockThatKeepsJumpingDoesNotKeepExpiredRowsForEver() {
    try (Store store = open(false)) {
      fill(store, MINUTE);
      store.flush();
      clock.advance(Duration.ofSeconds(5));
      ticker.tick();
      machine.pass(MINUTE);
      clock.advance(Duration.ofSeconds(5));
      ticker.tick();
      assertThat(store.stats().tableBytes()).isZero();
    }
  }

  @Test
  void aUsersClockIsBelievedAtOnce() {
    try (Store store = open(true)) {
      fill(store, WEEK);
      store.flush();
      clock.advance(YEAR);
      ticker.tick();
      assertThat(store.stats().tableBytes()).isZero();
    }
  }

  private static void fill(Store store, Duration ttl) {
    IntStream.range(0, 1000).forEach(i -> store.put(key(i), noise(i, 100), ttl));
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void workThatBeganAtAWrongTimeKeepsTheRowsThatAreLiveAgain(boolean isMerge, boolean bySnapshot) {
    try (Store store = open(true)) {
      store.put(K, K, WEEK);
      store.put(OTHER, OTHER);
      if (isMerge) {
        store.flush();
      }
      List<StoreReader> readers = new ArrayList<>();
      clock.advance(YEAR);
      duringSync =
          () -> {
            clock.advance(YEAR.negated());
            readers.add(bySnapshot ? store.snapshot() : store);
            clock.advance(bySnapshot ? YEAR : Duration.ZERO);
          };
      store.compact();
      assertThat(readers.get(0).get(K)).isEqualTo(K);
      assertThat(store.stats().memtableBytes()).isZero();
      assertThat(disk.list(FOLDER)).filteredOn(name -> name.endsWith(".sst")).hasSize(1);
    }
  }

  @Test
  void aSnapshotThatComesTooLateToSaveARowNeverShowsIt() throws Exception {
    try (Store store = open(true)) {
      store.put(K, K, WEEK);
      store.flush();
      CompletableFuture<Snapshot> taken = new CompletableFuture<>();
      FutureTask<byte[]> firstRead =
          new FutureTask<>(
              () -> {
                taken.complete(store.snapshot());
                return taken.get().get(K);
              });
      clock.advance(YEAR);
      syncedFile = "MANIFEST.next";
      duringSync =
          () -> {
            clock.advance(YEAR.negated());
            Thread reader = new Thread(firstRead);
            reader.start();
            while (reader.isAlive() && reader.getState() == Thread.State.RUNNABLE) {
              Thread.onSpinWait();
            }
          };
      store.compact();
      assertThat(firstRead.get()).isNull();
      assertThat(taken.get().get(K)).isNull();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTransactionThatTookALeaseForExpiredConflicts(boolean byScan) {
    try (Store store = open(false)) {
      store.put(K, bytes("first holder"), MINUTE);
      clock.advance(YEAR);
      try (Transaction wrong = store.begin();
          Transaction unrelated = store.begin()) {
        clock.advance(YEAR.negated());
        assertThat(byScan ? keysOf(wrong, KeyRange.all()).isEmpty() : !wrong.contains(K)).isTrue();
        wrong.put(K, bytes("second holder"), MINUTE);
        assertThatThrownBy(wrong::commit).isInstanceOf(ConflictException.class);

        assertThat(unrelated.putIfAbsent(OTHER, OTHER, MINUTE)).isTrue();
        assertThat(unrelated.get(OTHER)).isEqualTo(OTHER);
        assertThat(keysOf(unrelated, KeyRange.from(OTHER))).hasSize(1);
        unrelated.commit();
      }
      assertThat(store.getAll(List.of(K, OTHER))).containsExactly(bytes("first holder"), OTHER);
    }
  }

  @Test
  void aMachineThatStartsIn1970SetsAndJudgesNoExpiryAndServesTheRest() {
    Instant today = clock.instant();
    try (Store store = open(false)) {
      store.put(K, K, MINUTE);
      store.put(key(0), K, WEEK);
    }
    clock.advance(Duration.between(today, Instant.EPOCH));

    try (Store store = open(false);
        Snapshot snapshot = store.snapshot();
        Transaction transaction = store.begin()) {
      List<ThrowingCallable> calls = new ArrayList<>();
      for (StoreReader reader : List.of(store, snapshot, transaction)) {
        calls.add(() -> reader.get(K));
        calls.add(() -> reader.contains(K));
        calls.add(() -> reader.expiresAt(K));
        calls.add(() -> reader.getAll(List.of(OTHER, K)));
        calls.add(() -> keysOf(reader, KeyRange.all()));
      }
      calls.add(() -> store.explain(K));
      calls.add(() -> store.putIfAbsent(K, K));
      calls.add(() -> store.put(OTHER, K, WEEK));
      calls.add(() -> store.put(OTHER, K, today));
      calls.add(() -> store.putIfAbsent(OTHER, K, WEEK));
      calls.add(() -> store.write(new WriteBatch().put(OTHER, K).put(key(1), K, WEEK)));
      calls.add(() -> transaction.put(OTHER, K, WEEK));
      for (ThrowingCallable call : calls) {
        assertThatThrownBy(call)
            .isInstanceOf(ClockNotSetException.class)
            .hasMessageContaining("clock shows 1970-01-01");
      }

      assertThat(store.putIfAbsent(OTHER, OTHER)).isTrue();
      assertThat(keysOf(store, KeyRange.from(OTHER))).hasSize(1);
      store.compact();
      clock.advance(Duration.between(Instant.EPOCH, today.plus(MINUTE)));
      assertThat(store.getAll(List.of(K, key(0), key(1), OTHER)))
          .containsExactly(null, K, null, OTHER);
    }
  }

  @Test
  void aUsersClockMayShow1970() {
    clock.advance(Duration.between(clock.instant(), Instant.EPOCH));
    try (Store store = open(true)) {
      store.put(K, K, MINUTE);
      assertThat(store.expiresAt(K)).isEqualTo(Instant.EPOCH.plus(MINUTE));
    }
  }
}
