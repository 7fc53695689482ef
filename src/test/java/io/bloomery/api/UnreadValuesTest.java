package io.bloomery.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreReader;
import io.bloomery.StoreWriter;
import io.bloomery.Transaction;
import io.bloomery.error.CorruptionException;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.ManualClock;
import io.bloomery.stats.Explanation;
import io.bloomery.stats.Stats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A large value is read when it is asked for, and not to learn that it is there. */
class UnreadValuesTest {
  private static final int ROWS = 10;

  @TempDir Path folder;
  private final ManualClock clock = new ManualClock();
  private Store store;

  @BeforeEach
  void fill() {
    store =
        Store.open(
            folder, Options.builder().clock(clock).blockCacheBytes(0).executor(job -> {}).build());
    for (int i = 0; i < ROWS; i++) {
      store.put(key(i), value(i), Duration.ofDays(1));
    }
    store.flush();
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void listingKeysReadsNoValue() {
    forEachReader(
        reader -> {
          for (KeyRange range : List.of(KeyRange.all(), KeyRange.all().reversed())) {
            int rows = 0;
            try (Cursor cursor = reader.scan(range)) {
              for (; cursor.next(); rows++) {
                assertThat(cursor.key())
                    .isEqualTo(key(range.isReversed() ? ROWS - 1 - rows : rows));
                assertThat(cursor.expiresAt()).isNotNull();
              }
            }
            assertThat(rows).isEqualTo(ROWS);
          }
        });
    assertThat(store.stats().bytesRead()).isZero();
  }

  @Test
  void askingWhetherAKeyIsThereReadsNoValue() {
    forEachReader(
        reader -> {
          assertThat(reader.contains(key(3))).isTrue();
          assertThat(reader.expiresAt(key(3))).isEqualTo(clock.instant().plus(Duration.ofDays(1)));
          if (reader instanceof StoreWriter writer) {
            assertThat(writer.putIfAbsent(key(3), new byte[1])).isFalse();
          }
        });
    assertThat(store.stats().bytesRead()).isZero();
  }

  @Test
  void theIndexAnswersForAnExpiredValue() {
    clock.advance(Duration.ofDays(2));
    forEachReader(
        reader -> {
          assertThat(reader.get(key(3))).isNull();
          assertThat(reader.getAll(List.of(key(3), key(4)))).containsOnlyNulls();
        });
    Explanation.Step last = store.explain(key(3)).steps().get(1);
    assertThat(last.outcome()).isEqualTo(Explanation.Outcome.EXPIRED);
    assertThat(last.blocks()).isEmpty();
    assertThat(store.stats().bytesRead()).isZero();
  }

  @Test
  void aValueThatIsAskedForIsReadOnce() {
    forEachReader(
        reader -> {
          Stats before = store.stats();
          assertThat(reader.get(key(3))).isEqualTo(value(3));
          assertThat(reader.getAll(List.of(key(4), key(4)))).containsExactly(value(4), value(4));
          try (Cursor cursor = reader.scan(KeyRange.from(key(5)))) {
            assertThat(cursor.next()).isTrue();
            assertThat(cursor.value()).isEqualTo(value(5));
            assertThat(cursor.value()).isEqualTo(value(5));
          }
          assertThat(store.stats().minus(before).blockReads()).isEqualTo(3);
        });
  }

  @Test
  void aSnapshotPassesOverNewerValuesWithoutReadingThem() {
    try (Snapshot old = store.snapshot()) {
      store.put(key(3), value(-3));
      store.compact();

      assertThat(old.get(key(3))).isEqualTo(value(3));
      assertThat(store.stats().blockReads()).isOne();
    }
  }

  @Test
  void aCursorAndAnExplanationKeepTheirValueThroughAMerge() {
    Explanation explanation = store.explain(key(0));
    try (Cursor cursor = store.scan(KeyRange.all())) {
      assertThat(cursor.next()).isTrue();
      store.deleteRange(KeyRange.all());
      store.compact();

      assertThat(cursor.value()).isEqualTo(value(0));
    }
    assertThat(explanation.value()).isEqualTo(value(0));
    assertThat(explanation.steps().get(1).blocks()).hasSize(1);
  }

  @Test
  void aDamagedValueThrowsWhenItIsAskedForAndEndsItsScan() throws IOException {
    Path table = folder.resolve(store.stats().tableStats().get(0).fileName());
    byte[] bytes = Files.readAllBytes(table);
    bytes[50_000] ^= 1;
    Files.write(table, bytes);

    assertThatThrownBy(() -> store.get(key(0))).isInstanceOf(CorruptionException.class);
    try (Cursor cursor = store.scan(KeyRange.all())) {
      assertThat(cursor.next()).isTrue();
      assertThatThrownBy(cursor::value).isInstanceOf(CorruptionException.class);
      assertThatThrownBy(cursor::next).isInstanceOf(CorruptionException.class);
    }
  }

  private void forEachReader(Consumer<StoreReader> reads) {
    try (Snapshot snapshot = store.snapshot();
        Transaction transaction = store.begin()) {
      List.<StoreReader>of(store, snapshot, transaction).forEach(reads);
    }
  }

  private static byte[] key(int number) {
    return ("key" + number).getBytes(UTF_8);
  }

  private static byte[] value(int number) {
    byte[] value = new byte[100_000];
    new Random(number).nextBytes(value);
    return value;
  }
}
