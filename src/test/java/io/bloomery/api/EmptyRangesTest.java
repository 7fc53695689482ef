package io.bloomery.api;

import static io.bloomery.rig.RangeQuestions.CLICKS;
import static io.bloomery.rig.RangeQuestions.ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreReader;
import io.bloomery.StoreWriter;
import io.bloomery.Transaction;
import io.bloomery.error.ConflictException;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.base.Bytes;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.QuietLog;
import io.bloomery.rig.RangeQuestions;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables earn range filters by themselves, and then say no to empty ranges. */
@ExtendWith(QuietLog.class)
class EmptyRangesTest {
  /** Enough for a table of all the rows to earn its filter. */
  private static final int SCANS = 2000;

  @TempDir Path folder;
  private final Random random = new Random(1);
  private final NavigableSet<byte[]> keys = new TreeSet<>(Bytes::compare);
  private Store store;

  @AfterEach
  void close() {
    store.close();
  }

  static List<RangeQuestions> shapes() {
    return RangeQuestions.all();
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void emptyRangesFetchFewBlocksForFewBits(RangeQuestions shape) {
    open(options());
    load(store, shape, 2);
    long bloomBytes = store.stats().filterBytes();
    ask(store, empty(shape));
    List<KeyRange> ranges = empty(shape);

    Stats with = ask(store, ranges);
    store.close();
    open(options().useFilters(false));
    Stats without = ask(store, ranges);

    assertThat(fetched(without)).isGreaterThan(SCANS);
    assertThat(100.0 * fetched(with) / fetched(without)).isLessThan(shape.mostPercent());
    assertThat(8.0 * (with.filterBytes() - bloomBytes) / keys.size()).isBetween(10.0, 24.0);
    assertThat(with.rangeFilterBytes()).isEqualTo(with.filterBytes() - bloomBytes);
    assertThat(with.tableStats().stream().mapToLong(TableStats::filterBytes).sum())
        .isEqualTo(with.filterBytes());
    assertThat(with.rangeRejections() + with.rangeFalsePositives()).isEqualTo(with.rangeChecks());
    assertThat(without.rangeChecks() + without.rangeFilterBytes()).isZero();
  }

  @Test
  void soDoKeyspacesSnapshotsAndTransactionsBesideOtherKeys() {
    open(options());
    for (int i = 0; i < ROWS / 2; i++) {
      store.keyspace("blobs").put(RangeQuestions.RANDOM.key().apply(random), Bytes.EMPTY);
    }
    load(store.keyspace("clicks"), CLICKS, 1);
    ask(store.keyspace("clicks"), empty(CLICKS));
    ask(store.keyspace("clicks"), empty(CLICKS));

    try (Snapshot snapshot = store.snapshot();
        Transaction transaction = store.begin()) {
      transaction.put(new byte[1], new byte[1]);
      for (StoreReader reader : List.<StoreReader>of(store, snapshot, transaction)) {
        assertThat(fetched(ask(reader.keyspace("clicks"), empty(CLICKS)))).isLessThan(SCANS / 20);
      }
    }
  }

  @Test
  void aRangeThatWasRejectedStillConflicts() {
    earn(options());
    KeyRange range = empty(CLICKS).get(0);
    try (Transaction transaction = store.begin()) {
      assertThat(ask(transaction, List.of(range)).rangeRejections()).isOne();
      transaction.put(new byte[1], new byte[1]);
      store.put(range.lowerBound(), new byte[1]);
      store.flush();

      assertThatThrownBy(transaction::commit).isInstanceOf(ConflictException.class);
    }
  }

  @Test
  void aTableThatSaysNoStillHidesWhatItHasDeleted() {
    open(options());
    load(store, CLICKS, 1);
    List<byte[]> stored = List.copyOf(keys);
    store.delete(stored.get(100));
    store.deleteRange(KeyRange.between(stored.get(200), stored.get(300)));
    load(store, CLICKS, 1);
    ask(store, empty(CLICKS));

    for (int i : new int[] {100, 200, 250, 299}) {
      Stats scan = ask(store, List.of(KeyRange.prefix(stored.get(i))));
      assertThat(scan.rangeChecks()).isEqualTo(2);
      assertThat(scan.rangeRejections()).isEqualTo(i == 100 ? 0 : 1);
    }
  }

  @Test
  void getsScansThatFindRowsAndAFewEmptyRangesBuildNothing() {
    open(options());
    load(store, CLICKS, 1);
    keys.forEach(key -> store.get(Bytes.successor(key)));
    findEveryKey();

    assertThat(ask(store, empty(CLICKS).subList(0, 500)).rangeFilterBytes()).isZero();
  }

  @Test
  void scansThatFindRowsSoonStopAskingAndEmptyOnesAskAgain() {
    earn(options());

    assertThat(findEveryKey().rangeChecks()).isBetween(1L, 200L);
    assertThat(fetched(ask(store, empty(CLICKS)))).isLessThan(SCANS / 20);
  }

  @Test
  void theOutputOfAMergeInheritsTheNeedWhileItLasts() {
    earn(options());
    rewrite();
    assertThat(store.stats().rangeFilterBytes()).isZero();
    assertThat(fetched(ask(store, empty(CLICKS)))).isLessThan(SCANS / 20);

    rewrite();
    rewrite();
    assertThat(ask(store, empty(CLICKS).subList(0, 500)).rangeFilterBytes()).isZero();
  }

  @Test
  void aFilterThatRejectsTooLittleIsDroppedAndNotSoonBuiltAgain() {
    earn(options());
    List<KeyRange> justPastKeys =
        keys.stream().limit(SCANS).map(key -> Arrays.copyOf(key, 15)).map(this::besideKey).toList();
    ask(store, justPastKeys);
    ask(store, justPastKeys);

    assertThat(store.stats().rangeFilterBytes()).isZero();
    assertThat(ask(store, justPastKeys).rangeChecks()).isZero();
  }

  /** Returns an empty range that differs from a key only in its last byte. */
  private KeyRange besideKey(byte[] start) {
    byte[] key = keys.ceiling(start).clone();
    key[15] ^= 1;
    return KeyRange.prefix(key);
  }

  @Test
  void aFixedBudgetHoldsWithRangeFiltersAndWhenItShrinks() {
    long budget = 5L * ROWS;
    earn(options().filter(FilterPolicy.ribbonWithin(budget)));
    Stats stats = ask(store, empty(CLICKS));
    assertThat(fetched(stats)).isLessThan(SCANS / 20);
    assertThat(stats.rangeFilterBytes()).isBetween(budget / 3, budget / 2);
    assertThat(stats.filterBytes()).isBetween(budget * 9 / 10, budget);

    store.setFilterPolicy(FilterPolicy.ribbonWithin(ROWS));
    for (int i = 0; i < 8; i++) {
      ask(store, empty(CLICKS));
    }
    assertThat(store.stats().rangeFilterBytes()).isZero();
    assertThat(store.stats().filterBytes()).isBetween(ROWS * 9L / 10, (long) ROWS);
  }

  @Test
  void aBudgetThatGrowsWithTheStoreKeepsItsColumns() {
    Stats stats = earn(options().filter(FilterPolicy.ribbon(10)));

    assertThat(stats.tableStats().get(0).bitsPerKey()).isBetween(9.0, 10.0);
    assertThat(stats.filterBytes()).isLessThanOrEqualTo(stats.filterBudgetBytes().orElseThrow());
    assertThat(stats.filterBudgetExceeded()).isFalse();
  }

  @Test
  void aStoreWithoutFiltersHasNoRangeFiltersUntilItsPolicyChanges() {
    earn(options());
    store.setFilterPolicy(FilterPolicy.none());
    rewrite();

    for (int i = 0; i < 8; i++) {
      assertThat(ask(store, empty(CLICKS)).filterBytes()).isZero();
    }

    store.setFilterPolicy(FilterPolicy.bloom(10));
    assertThat(ask(store, empty(CLICKS)).rangeFilterBytes()).isPositive();
  }

  @Test
  void aSeekToTheStartOfItsRangeEarnsAFilterToo() {
    open(options());
    load(store, CLICKS, 1);
    for (KeyRange range : empty(CLICKS)) {
      try (Cursor cursor = store.scan(range)) {
        cursor.seek(range.isReversed() ? range.upperBound() : range.lowerBound());
        assertThat(cursor.next()).isFalse();
      }
    }

    assertThat(store.stats().rangeRejections()).isPositive();
  }

  @Test
  void aBuildThatTheExecutorRefusesIsNotPending() {
    open(
        options()
            .executor(
                job -> {
                  throw new RejectedExecutionException();
                }));
    load(store, CLICKS, 1);
    Stats stats = ask(store, empty(CLICKS));

    assertThat(stats.rangeFilterBytes()).isZero();
    // A tick offers the job again, and is refused a moment later.
    assertThat(Stream.generate(store::stats).limit(1000))
        .anyMatch(now -> !now.backgroundWorkPending());
  }

  @Test
  void aReadOnlyStoreBuildsInTheBackgroundAndSaysSo() {
    earn(options());
    store.close();
    Queue<Runnable> jobs = new ConcurrentLinkedQueue<>();
    open(options().readOnly(true).executor(jobs::add));

    Stats waiting = ask(store, empty(CLICKS));
    assertThat(waiting.rangeFilterBytes()).isZero();
    assertThat(waiting.backgroundWorkPending()).isTrue();
    while (!jobs.isEmpty()) {
      jobs.remove().run();
    }
    assertThat(store.stats().backgroundWorkPending()).isFalse();
    assertThat(fetched(ask(store, empty(CLICKS)))).isLessThan(SCANS / 20);
  }

  @Test
  void aTableWithADamagedBlockGetsNoFilterThatCouldHideIt() throws IOException {
    open(options());
    load(store, CLICKS, 1);
    Path table = folder.resolve(store.stats().tableStats().get(0).fileName());
    store.close();
    byte[] bytes = Files.readAllBytes(table);
    bytes[bytes.length / 20] ^= 1;
    Files.write(table, bytes);
    open(options());
    byte[] pastDamage = List.copyOf(keys).get(ROWS / 10);
    Supplier<List<KeyRange>> ranges =
        () ->
            empty(CLICKS).stream()
                .filter(range -> Bytes.compare(range.lowerBound(), pastDamage) > 0)
                .toList();

    Stats stats = ask(store, ranges.get());

    assertThat(stats.damagedTables()).hasSize(1);
    assertThat(stats.rangeFilterBytes() + stats.backgroundFailures()).isZero();
    assertThat(stats.backgroundWorkPending()).isFalse();
    assertThatThrownBy(() -> Fixtures.keysOf(store, KeyRange.all()))
        .isInstanceOf(CorruptionException.class);
  }

  private static Options.Builder options() {
    return Options.builder().executor(Runnable::run).autoCompaction(false).writeAheadLog(false);
  }

  private void open(Options.Builder options) {
    store = Store.open(folder, options.build());
  }

  private void load(StoreWriter writer, RangeQuestions shape, int runs) {
    for (int row = 1; row <= ROWS; row++) {
      byte[] key = shape.key().apply(random);
      if (keys.add(key)) {
        writer.put(key, new byte[8]);
      }
      if (row % (ROWS / runs) == 0) {
        store.flush();
      }
    }
  }

  /** Leaves one table, with its range filter. */
  private Stats earn(Options.Builder options) {
    open(options);
    load(store, CLICKS, 1);
    Stats stats = ask(store, empty(CLICKS));
    assertThat(stats.rangeFilterBytes()).isPositive();
    return stats;
  }

  private void rewrite() {
    store.put(keys.first(), new byte[8]);
    store.compact();
  }

  /** Every other one is reversed. */
  private List<KeyRange> empty(RangeQuestions shape) {
    return Stream.generate(() -> shape.range().apply(random))
        .filter(
            range ->
                range.upperBound() != null
                    && keys.subSet(range.lowerBound(), range.upperBound()).isEmpty())
        .map(range -> random.nextBoolean() ? range : range.reversed())
        .limit(SCANS)
        .toList();
  }

  private Stats ask(StoreReader reader, List<KeyRange> emptyRanges) {
    Stats before = store.stats();
    assertThat(emptyRanges).noneMatch(range -> hasRow(reader, range));
    return store.stats().minus(before);
  }

  private Stats findEveryKey() {
    Stats before = store.stats();
    assertThat(keys).allMatch(key -> hasRow(store, KeyRange.prefix(key)));
    return store.stats().minus(before);
  }

  private static boolean hasRow(StoreReader reader, KeyRange range) {
    try (Cursor cursor = reader.scan(range)) {
      return cursor.next();
    }
  }

  private static long fetched(Stats stats) {
    return stats.blockReads() + stats.blockCacheHits();
  }
}
