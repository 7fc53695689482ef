package io.bloomery.api;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.during;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.StoreWriter;
import io.bloomery.Transaction;
import io.bloomery.options.KeyRange;
import io.bloomery.rig.RealFiles;
import io.bloomery.stats.Stats;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A call costs about the same, however much its transaction has done before. */
class LongTransactionTest {
  private static final int ROWS = 2000;
  private static final byte[] V = bytes("v");

  @TempDir Path folder;
  private Store store;
  private Transaction transaction;

  /** The end of a queue from which its rows are taken. */
  enum End {
    FIRST,
    LAST;

    KeyRange of(KeyRange range) {
      return this == FIRST ? range : range.reversed();
    }

    /** Returns the key that has so many rows between it and this end. */
    byte[] row(int place) {
      return key(this == FIRST ? place : ROWS - 1 - place);
    }
  }

  @BeforeEach
  void open() {
    store = RealFiles.openUnsynced(folder, manual());
    fill(store, 0, ROWS, 1);
    store.flush();
    transaction = store.begin();
  }

  @AfterEach
  void close() {
    transaction.close();
    store.close();
  }

  private void beginAgain() {
    transaction.close();
    store.flush();
    transaction = store.begin();
  }

  static long allocatedBy(Runnable work) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    work.run();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  private static long allocatedBy(int from, int until, IntConsumer round) {
    return allocatedBy(() -> IntStream.range(from, until).forEach(round));
  }

  /** Steps in memory fetch no block, but they allocate: the last rounds must not take much more. */
  private void assertIsLinear(int rounds, int blocksPerRound, IntConsumer round) {
    int tenth = rounds / 10;
    Stats stats =
        during(
            store,
            () -> {
              round.accept(0); // May have to sort the writes so far.
              long early = allocatedBy(1, 1 + tenth, round);
              IntStream.range(1 + tenth, rounds - tenth).forEach(round);
              assertThat(allocatedBy(rounds - tenth, rounds, round)).isLessThan(2 * early);
            });
    assertThat(stats.blockReads()).isLessThanOrEqualTo((long) rounds * blocksPerRound);
  }

  private static byte[] peek(StoreWriter queue, End end) {
    try (Cursor cursor = queue.scan(end.of(KeyRange.all()))) {
      return cursor.next() ? cursor.key() : null;
    }
  }

  private static void take(StoreWriter queue, End end, byte[] expected) {
    assertThat(peek(queue, end)).isEqualTo(expected);
    queue.delete(expected);
  }

  @ParameterizedTest
  @EnumSource
  void aQueueIsDrained(End end) {
    assertIsLinear(ROWS, 2, i -> take(transaction, end, end.row(i)));
    transaction.commit();
    assertThat(keysOf(store, KeyRange.all())).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aQueueIsDrainedByDeletingRanges(End end) {
    assertIsLinear(
        ROWS,
        2,
        i -> {
          assertThat(peek(transaction, end)).isEqualTo(end.row(i));
          transaction.deleteRange(KeyRange.prefix(end.row(i)));
        });
  }

  @ParameterizedTest
  @EnumSource
  void aQueueIsDrainedByPutsThatHaveExpired(End end) {
    assertIsLinear(
        ROWS,
        2,
        i -> {
          assertThat(peek(transaction, end)).isEqualTo(end.row(i));
          transaction.put(end.row(i), V, Instant.EPOCH);
        });
  }

  @ParameterizedTest
  @EnumSource
  void aQueueOfTheTransactionsOwnRowsIsDrained(End end) {
    StoreWriter queue = transaction.keyspace("own");
    assertIsLinear(
        3 * ROWS,
        1,
        i -> {
          byte[] key = key(end == End.FIRST ? i : 3 * ROWS - i);
          queue.put(key, V);
          take(queue, end, key);
        });
  }

  @Test
  void severalQueuesAreDrainedInTurnFromBothEnds() {
    for (int i = 0; i < 2 * ROWS; i++) {
      store.keyspace("q" + i % 2).put(key(i / 2), new byte[100]);
    }
    beginAgain();
    assertIsLinear(
        ROWS / 2,
        8,
        i -> {
          for (End end : End.values()) {
            take(transaction.keyspace("q0"), end, end.row(i));
            take(transaction.keyspace("q1"), end, end.row(i));
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void rowsArePutBackIntoTheStretchThatWasTaken(End end) {
    assertIsLinear(
        ROWS,
        4,
        i -> {
          take(transaction, end, end.row(i));
          transaction.put(end.row(i / 2), V);
          take(transaction, end, end.row(i / 2));
        });
  }

  @ParameterizedTest
  @EnumSource
  void aQueueIsDrainedBehindARowThatStays(End end) {
    assertIsLinear(
        ROWS - 1,
        3,
        i -> {
          try (Cursor cursor = transaction.scan(end.of(KeyRange.all()))) {
            assertThat(cursor.next()).isTrue();
            assertThat(cursor.next()).isTrue();
            assertThat(cursor.key()).isEqualTo(end.row(i + 1));
            transaction.delete(cursor.key());
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void aCursorThatLaterWritesHaveOvertakenStillSparesTheNextOneItsWork(End end) {
    assertIsLinear(
        ROWS,
        2,
        i -> {
          try (Cursor cursor = transaction.scan(end.of(KeyRange.all()))) {
            transaction.delete(end.row(i));
            assertThat(transaction.contains(end.row(i))).isFalse();
            assertThat(cursor.next()).isTrue();
            assertThat(cursor.key()).isEqualTo(end.row(i));
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void oneCursorSeeksBackOverDeletedRowsAgainAndAgain(End end) {
    IntStream.range(0, ROWS / 2).forEach(i -> transaction.delete(end.row(i)));
    Cursor cursor = transaction.scan(end.of(KeyRange.all()));
    assertIsLinear(
        ROWS / 2,
        1,
        i -> {
          transaction.put(end.row(i), V);
          assertThat(transaction.get(end.row(i))).isEqualTo(V);
          cursor.seek(end.row(i));
          assertThat(cursor.next()).isTrue();
          assertThat(cursor.key()).isEqualTo(end.row(ROWS / 2));
        });
  }

  @ParameterizedTest
  @EnumSource
  void whatEarlierTransactionsHaveTakenIsNotPassedAgainAndAgain(End end) {
    IntStream.range(0, ROWS / 2).forEach(i -> store.delete(end.row(i)));
    beginAgain();
    assertIsLinear(
        ROWS / 2,
        3,
        i -> {
          transaction.put(end.row(0), V);
          take(transaction, end, end.row(0));
        });
  }

  @ParameterizedTest
  @EnumSource
  void theStoredRowsOfADeletedRangeAreNotRead(End end) {
    transaction.deleteRange(KeyRange.between(key(1), key(ROWS - 1)));
    Stats scan =
        during(store, () -> assertThat(keysOf(transaction, end.of(KeyRange.all()))).hasSize(2));
    assertThat(scan.blockReads()).isLessThanOrEqualTo(3);
  }

  /** A sweep that finds the oldest cursor closed allocates a bit for each of the others. */
  @Test
  void aScanCostsTheSameHoweverManyCursorsAreOpen() {
    Queue<Cursor> open = new ArrayDeque<>();
    IntConsumer add = i -> open.add(transaction.scan(KeyRange.all()));
    IntConsumer replace = add.andThen(i -> open.remove().close());
    long amongFew = allocatedBy(0, 1000, replace);
    IntStream.range(0, 40_000).forEach(add);
    assertThat(allocatedBy(0, 1000, replace)).isLessThan(2 * amongFew);
    transaction.close();
    assertThat(store.stats().openCursors()).isZero();
  }

  @Test
  void rangesWithNoEndBesideALongKeyAreRefusedAsSoonAsTheCommitCouldNotHoldThem() {
    store.put(longestKey(), V);
    beginAgain();
    long allocated =
        allocatedBy(
            0,
            Store.MAX_BATCH_BYTES / (Store.MAX_KEY_BYTES + key(0).length),
            i -> {
              transaction.deleteRange(KeyRange.from(key(1)));
              assertThat(transaction.contains(key(1))).isFalse();
            });
    assertThat(allocated).isLessThan(16 << 20);
    assertThatThrownBy(() -> transaction.deleteRange(KeyRange.from(key(0))))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("open ranges");
    assertThat(keysOf(transaction, KeyRange.all())).hasSize(1);
  }

  @Test
  void aLongKeyThatWouldBeTheEndOfTooManyRangesIsRefusedAndTheRestCommits() {
    IntStream.range(0, 8000).forEach(i -> transaction.deleteRange(KeyRange.from(key(1))));
    assertThatThrownBy(() -> transaction.put(longestKey(), V))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("open ranges");
    transaction.put(key(5), V);
    transaction.commit();
    assertThat(keysOf(store, KeyRange.all())).hasSize(2);
  }

  private static byte[] longestKey() {
    byte[] key = new byte[Store.MAX_KEY_BYTES];
    Arrays.fill(key, (byte) 'z');
    return key;
  }
}
