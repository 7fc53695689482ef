package io.bloomery.api;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.hexOf;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.StoreWriter;
import io.bloomery.Transaction;
import io.bloomery.WriteBatch;
import io.bloomery.error.ConflictException;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.RealFiles;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransactionTest {
  private static final byte[] V = bytes("v");

  @TempDir Path folder;
  private final ManualClock clock = new ManualClock();
  private Store store;

  /** Where the other writer's change lies by the time of the commit. */
  enum Place {
    MEMTABLE,
    TABLE,
    MERGED
  }

  @BeforeEach
  void open() {
    store = RealFiles.openUnsynced(folder, manual().clock(clock));
    fill(store, 0, 100, 10);
    store.flush();
  }

  @AfterEach
  void close() {
    store.close();
  }

  private boolean conflicts(Place place, Consumer<Transaction> read, Runnable other) {
    store.delete(key(999));
    try (Transaction transaction = store.begin()) {
      read.accept(transaction);
      transaction.put(key(999), V);
      other.run();
      if (place == Place.TABLE) {
        store.flush();
      } else if (place == Place.MERGED) {
        store.compact();
      }
      transaction.commit();
      assertThat(store.get(key(999))).isEqualTo(V);
      return false;
    } catch (ConflictException e) {
      assertThat(store.get(key(999))).isNull();
      return true;
    }
  }

  private static Consumer<Transaction> step(KeyRange range, int steps) {
    return transaction -> {
      try (Cursor cursor = transaction.scan(range)) {
        for (int i = 0; i < steps; i++) {
          cursor.next();
        }
      }
    };
  }

  @ParameterizedTest
  @EnumSource
  void aChangeToAKeyThatWasReadConflictsAndNoOtherDoes(Place place) {
    assertThat(conflicts(place, t -> t.get(key(10)), () -> store.put(key(10), V))).isTrue();
    assertThat(conflicts(place, t -> t.contains(key(20)), () -> store.delete(key(20)))).isTrue();
    assertThat(conflicts(place, t -> t.expiresAt(key(11)), () -> store.put(key(11), V))).isTrue();
    assertThat(
            conflicts(place, t -> t.getAll(List.of(key(0), key(12))), () -> store.put(key(12), V)))
        .isTrue();
    assertThat(conflicts(place, t -> t.putIfAbsent(key(13), V), () -> store.put(key(13), V)))
        .isTrue();
    assertThat(
            conflicts(
                place,
                t -> t.get(key(30)),
                () -> store.deleteRange(KeyRange.between(key(30), key(31)))))
        .isTrue();

    assertThat(conflicts(place, t -> t.get(key(50)), () -> store.put(key(51), V))).isFalse();
    assertThat(
            conflicts(
                place,
                t -> t.get(key(50)),
                () -> store.deleteRange(KeyRange.between(key(40), key(50)))))
        .isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void writesAloneNeverConflict(Place place) {
    assertThat(
            conflicts(
                place,
                t -> {
                  t.put(key(10), V);
                  t.get(key(10));
                  t.deleteRange(KeyRange.from(key(50)));
                },
                () -> fill(store, 0, 100, 1)))
        .isFalse();
    assertThat(store.get(key(10))).isEqualTo(V);
    assertThat(store.get(key(99))).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void onlyThePartOfARangeThatWasPassedOverCounts(Place place) {
    KeyRange range = KeyRange.between(key(5), key(95));
    assertThat(conflicts(place, step(range, 0), () -> store.put(key(10), V))).isFalse();
    assertThat(conflicts(place, step(range, 2), () -> store.put(key(21), V))).isFalse();
    assertThat(conflicts(place, step(range, 2), () -> store.put(key(4), V))).isFalse();
    assertThat(conflicts(place, step(range, 2), () -> store.put(key(20), V))).isTrue();
    assertThat(conflicts(place, step(range, 2), () -> store.put(key(5), V))).isTrue();
    assertThat(conflicts(place, step(range.reversed(), 2), () -> store.put(key(79), V))).isFalse();
    assertThat(conflicts(place, step(range.reversed(), 2), () -> store.delete(key(80)))).isTrue();
    assertThat(conflicts(place, step(range, 50), () -> store.put(key(95), V))).isFalse();
    assertThat(conflicts(place, step(range, 50), () -> store.put(key(94), V))).isTrue();
    assertThat(
            conflicts(
                place, step(range, 2), () -> store.deleteRange(KeyRange.between(key(0), key(6)))))
        .isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void whatASeekJumpsOverDoesNotCount(Place place) {
    Consumer<Transaction> jump =
        transaction -> {
          Cursor cursor = transaction.scan(KeyRange.all());
          cursor.next();
          cursor.seek(key(65));
          cursor.next();
        };
    assertThat(conflicts(place, jump, () -> store.put(key(64), V))).isFalse();
    assertThat(conflicts(place, jump, () -> store.put(key(0), V))).isTrue();
    assertThat(conflicts(place, jump, () -> store.put(key(65), V))).isTrue();
    assertThat(store.stats().openCursors()).isZero();
  }

  @Test
  void aKeyThatExpiresMeanwhileConflictsHoweverItWasRead() {
    List<Consumer<Transaction>> reads =
        List.of(t -> t.get(key(1)), t -> t.getAll(List.of(key(1))), step(KeyRange.from(key(1)), 1));
    for (Consumer<Transaction> read : reads) {
      store.put(key(1), V, Duration.ofSeconds(2));
      assertThat(conflicts(Place.MEMTABLE, read, () -> clock.advance(Duration.ofSeconds(1))))
          .isFalse();
      assertThat(conflicts(Place.MEMTABLE, read, () -> clock.advance(Duration.ofSeconds(1))))
          .isTrue();
    }
  }

  @Test
  void itReadsOneMomentAndNeverConflictsWithoutAWrite() {
    try (Transaction transaction = store.begin()) {
      store.deleteRange(KeyRange.all());
      store.compact();
      assertThat(keysOf(transaction, KeyRange.all())).hasSize(10);
      transaction.commit();
    }
  }

  @Test
  void aCursorDoesNotShowLaterWritesOfItsTransaction() {
    int rows =
        store.transact(
            transaction -> {
              transaction.put(key(1), V);
              int count = 0;
              for (Cursor cursor = transaction.scan(KeyRange.all()); cursor.next(); count++) {
                transaction.put(key(200 + count), V);
                transaction.delete(key(90));
                assertThat(transaction.get(key(90))).isNull();
              }
              return count;
            });
    assertThat(rows).isEqualTo(11);
    assertThat(keysOf(store, KeyRange.all())).hasSize(21);
  }

  @Test
  void anOwnRangeDeletionWithNoEndHidesStoredAndOwnKeys() {
    store.transact(
        transaction -> {
          transaction.put(key(500), V);
          transaction.deleteRange(KeyRange.from(key(10)));
          transaction.put(key(50), V);
          assertThat(keysOf(transaction, KeyRange.all().reversed()))
              .containsExactly(hexOf(key(50)), hexOf(key(0)));
          return null;
        });
    assertThat(keysOf(store, KeyRange.all())).containsExactly(hexOf(key(0)), hexOf(key(50)));
  }

  @Test
  void theExpiryThatItReadsBackIsTheOneThatIsStored() {
    Instant seen =
        store.transact(
            transaction -> {
              transaction.put(key(1), V, Duration.ofHours(1));
              clock.advance(Duration.ofMinutes(1));
              return transaction.expiresAt(key(1));
            });
    assertThat(store.expiresAt(key(1)))
        .isEqualTo(seen)
        .isEqualTo(clock.instant().plus(Duration.ofMinutes(59)));
  }

  @Test
  void anExceptionDiscardsTheWritesAndReachesTheCaller() {
    AtomicInteger runs = new AtomicInteger();
    ConflictException own = new ConflictException("from another store");
    assertThatThrownBy(
            () ->
                store.transact(
                    transaction -> {
                      runs.incrementAndGet();
                      transaction.put(key(1), V);
                      throw own;
                    }))
        .isSameAs(own);
    assertThat(runs).hasValue(1);
    assertThat(store.get(key(1))).isNull();
    assertThat(store.stats().openSnapshots()).isZero();
  }

  @Test
  void aWriteThatGoesAroundItsTransactionThrowsAndLeavesNothing() {
    StoreWriter field = store.keyspace("orders");
    List<String> before = Fixtures.keysOf(store, KeyRange.all());
    List<Runnable> writes =
        List.of(
            () -> field.put(key(1), V),
            () -> field.put(key(1), V, Duration.ofDays(1)),
            () -> store.putIfAbsent(key(0), V),
            () -> store.putIfAbsent(key(1), V),
            () -> store.delete(key(0)),
            () -> store.deleteRange(KeyRange.all()),
            () -> store.write(new WriteBatch().put(key(1), V)),
            () -> store.transact(inner -> inner.putIfAbsent(key(1), V)),
            () -> {
              try (Transaction other = store.begin()) {
                other.put(key(1), V);
                other.commit();
              }
            });
    for (Runnable write : writes) {
      assertThatThrownBy(
              () ->
                  store.transact(
                      transaction -> {
                        transaction.put(key(2), V);
                        write.run();
                        return null;
                      }))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("around the transaction");
    }
    assertThat(Fixtures.keysOf(store, KeyRange.all())).isEqualTo(before);
    field.put(key(1), V);
  }

  @Test
  void otherThreadsReadsAndWritesAfterItsOwnCommitDoNotGoAroundATransaction() {
    store.transact(
        transaction -> {
          CompletableFuture.runAsync(() -> store.put(key(1), V), task -> new Thread(task).start())
              .join();
          transaction.put(key(2), store.transact(inner -> inner.get(key(1))));
          transaction.commit();
          store.put(key(3), V);
          return null;
        });
    assertThat(store.getAll(List.of(key(1), key(2), key(3)))).containsExactly(V, V, V);
  }

  @Test
  void workDuringWhichAKeyAlwaysExpiresEnds() {
    for (int second = 1; second <= 40; second++) {
      store.put(key(100 + second), V, Duration.ofSeconds(second));
    }
    AtomicInteger runs = new AtomicInteger();
    assertThatThrownBy(
            () ->
                store.transact(
                    transaction -> {
                      transaction.get(key(100 + runs.incrementAndGet()));
                      clock.advance(Duration.ofSeconds(1));
                      transaction.put(key(2), V);
                      return null;
                    }))
        .isInstanceOf(ConflictException.class);
    assertThat(runs).hasValue(32);
    assertThat(store.get(key(2))).isNull();
  }

  @Test
  void anEndedTransactionRefusesEveryCall() {
    Transaction transaction = store.begin();
    Cursor cursor = transaction.scan(KeyRange.all());
    StoreWriter view = transaction.keyspace("a");
    transaction.put(key(1), V);
    transaction.close();
    transaction.close();
    for (Runnable call :
        List.<Runnable>of(
            transaction::commit, cursor::next, () -> transaction.get(V), () -> view.put(V, V))) {
      assertThatThrownBy(call::run).isInstanceOf(IllegalStateException.class);
    }
    assertThat(store.get(key(1))).isNull();
  }

  @Test
  void itCopiesTheArraysThatItIsGiven() {
    byte[] reused = key(1);
    assertThat(
            conflicts(
                Place.MEMTABLE,
                t -> {
                  t.get(reused);
                  reused[0]++;
                },
                () -> store.put(key(1), V)))
        .isTrue();
    byte[] value = bytes("a");
    store.transact(
        transaction -> {
          transaction.put(key(2), value);
          return value[0]++;
        });
    assertThat(store.get(key(2))).isEqualTo(bytes("a"));
  }

  @Test
  void aTransactionIsNeverTooOld() {
    try (Transaction transaction = store.begin()) {
      transaction.put(key(0), transaction.get(key(10)));
      for (int round = 0; round < 5; round++) {
        fill(store, 100 + round, 20_000, 5);
        store.flush();
      }
      transaction.commit();
    }
    assertThat(store.get(key(0))).isEqualTo(store.get(key(10)));
  }

  @Test
  void tooManyReadsAreRefusedAndTheRestStillCommits() {
    byte[] large = new byte[Store.MAX_KEY_BYTES];
    try (Transaction transaction = store.begin()) {
      for (int i = 0; i < 2048; i++) {
        ByteBuffer.wrap(large).putInt(i / 2);
        transaction.get(large);
      }
      assertThatThrownBy(() -> transaction.get(V))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("may read at most");
      transaction.put(V, V);
      transaction.commit();
    }
    assertThat(store.get(V)).isEqualTo(V);
  }

  @Test
  void tooManyWritesAreRefusedWhole() {
    WriteBatch batch = new WriteBatch().put(key(1), V).put(key(2), new byte[Store.MAX_VALUE_BYTES]);
    try (Transaction transaction = store.begin()) {
      for (int i = 0; i < 3; i++) {
        transaction.write(batch);
      }
      assertThatThrownBy(() -> transaction.write(batch))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("the transaction has");
    }
  }

  /** Returns different keys of the longest kind, of which 1,024 are all that may be read. */
  private static List<byte[]> longKeys(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> ByteBuffer.allocate(Store.MAX_KEY_BYTES).putInt(i).array())
        .toList();
  }

  private static void assertIsRefused(Runnable call) {
    assertThatThrownBy(call::run).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aRefusedGetAllHasReadNothing() {
    List<byte[]> keys = longKeys(1025);
    Consumer<Transaction> read =
        transaction -> {
          transaction.get(keys.get(0));
          assertIsRefused(() -> transaction.getAll(keys));
          assertThat(transaction.get(key(10))).isNotNull();
        };
    assertThat(conflicts(Place.MEMTABLE, read, () -> store.put(keys.get(1), V))).isFalse();
    assertThat(conflicts(Place.MEMTABLE, read, () -> store.put(keys.get(0), V))).isTrue();
  }

  @Test
  void aRefusedPutIfAbsentHasReadNothing() {
    Consumer<Transaction> read =
        transaction -> {
          transaction.get(key(1));
          assertIsRefused(() -> transaction.putIfAbsent(key(1), V, Duration.ofDays(200_000)));
          assertIsRefused(() -> transaction.putIfAbsent(key(2), V, Duration.ofDays(200_000)));
        };
    assertThat(conflicts(Place.MEMTABLE, read, () -> store.delete(key(2)))).isFalse();
    assertThat(conflicts(Place.MEMTABLE, read, () -> store.put(key(1), V))).isTrue();
  }

  @Test
  void atTheLimitOfReadsACursorGoesOnAndASeekOrAScanIsRefused() {
    Consumer<Transaction> read =
        transaction -> {
          Cursor cursor = transaction.scan(KeyRange.all());
          transaction.getAll(longKeys(1024));
          assertIsRefused(() -> transaction.scan(KeyRange.from(key(50))));
          assertThat(store.stats().openCursors()).isOne();
          assertThat(cursor.next()).isTrue();
          assertIsRefused(() -> cursor.seek(key(50)));
          assertThat(cursor.next()).isTrue();
          assertThat(cursor.key()).isEqualTo(key(10));
        };
    assertThat(conflicts(Place.MEMTABLE, read, () -> store.put(key(50), V))).isFalse();
    assertThat(conflicts(Place.MEMTABLE, read, () -> store.put(key(5), V))).isTrue();
  }

  @Test
  void anOwnPutThatHadExpiredReturnsWhenALaterWriteFindsTheClockSetBack() {
    try (Transaction transaction = store.begin()) {
      transaction.put(key(10), V, clock.instant().minusSeconds(5));
      assertThat(keysOf(transaction, KeyRange.all())).hasSize(9);
      clock.advance(Duration.ofSeconds(-10));
      assertIsRefused(() -> transaction.put(key(1), V, Duration.ofDays(200_000)));
      assertThat(transaction.get(key(10))).isNull();
      transaction.put(key(1), V, Duration.ofSeconds(1));
      assertThat(transaction.getAll(List.of(key(1), key(10)))).containsExactly(V, V);
      assertThat(keysOf(transaction, KeyRange.all())).hasSize(11);
    }
  }

  @Test
  void aReadOnlyStoreTakesTransactionsThatOnlyRead() {
    store.close();
    store = Store.open(folder, manual().readOnly(true).build());
    boolean isThere = store.transact(transaction -> transaction.contains(key(10)));
    assertThat(isThere).isTrue();
    assertThatThrownBy(() -> store.transact(transaction -> transaction.putIfAbsent(V, V)))
        .isInstanceOf(IllegalStateException.class);
  }
}
