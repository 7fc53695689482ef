package io.bloomery.api;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.WriteBatch;
import io.bloomery.internal.engine.Environment;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.ManualClock;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpiryAndSnapshotTest {
  private static final byte[] K = bytes("k");
  private static final Duration HOUR = Duration.ofHours(1);

  private final ManualClock clock = new ManualClock();
  private final ManualTicker ticker = new ManualTicker();
  @TempDir Path folder;
  private Store store;

  @BeforeEach
  void open() {
    Options options = Options.builder().clock(clock).executor(Runnable::run).build();
    store = StoreBridge.open(folder, options, new Environment(new UnsyncedDisk(), ticker));
  }

  @AfterEach
  void close() {
    store.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"PT0.000000001S", "PT1H", "P36525D"})
  void aKeyLivesUntilExactlyItsExpiry(Duration ttl) {
    store.put(K, bytes("old"));
    store.flush();
    store.put(K, bytes("new"), ttl);
    store.flush();
    try (Cursor cursor = store.scan(KeyRange.all())) {
      assertThat(cursor.next()).isTrue();
      assertThat(cursor.expiresAt()).isEqualTo(clock.instant().plus(ttl));
    }

    clock.advance(ttl.minusNanos(1));
    assertThat(store.get(K)).isEqualTo(bytes("new"));
    clock.advance(Duration.ofNanos(1));
    assertThat(store.get(K)).isNull();
    assertThat(store.putIfAbsent(K, K)).isTrue();
  }

  @Test
  void aBatchsTtlRunsFromItsWrite() {
    WriteBatch batch = new WriteBatch().put(K, K, HOUR);
    clock.advance(HOUR);
    store.write(batch);

    assertThat(store.contains(K)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"memtable", "level 0", "last level"})
  void expiredEntriesGiveTheirSpaceBackWithoutAnyWrite(String place) {
    IntStream.range(0, 1000).forEach(i -> store.put(key(i), noise(i, 100), HOUR));
    store.put(K, K);
    if (place.equals("level 0")) {
      store.flush();
    } else if (place.equals("last level")) {
      store.compact();
    }
    ticker.tick();
    assertThat(store.stats().tableBytes() + store.stats().memtableBytes()).isGreaterThan(100_000);

    clock.advance(HOUR);
    ticker.tick();

    assertThat(store.stats().tableBytes() + store.stats().memtableBytes()).isLessThan(500);
    assertThat(keysOf(store, KeyRange.all())).containsExactly("6b");
  }

  @Test
  @Timeout(60)
  void theRealTimerReclaimsToo(@TempDir Path other) throws InterruptedException {
    try (Store timed = Store.open(other, Options.builder().clock(clock).build())) {
      timed.put(K, K, HOUR);
      timed.flush();
      assertThat(timed.stats().tables()).isOne();
      clock.advance(HOUR);
      while (timed.stats().tables() > 0) {
        Thread.sleep(20);
      }
    }
  }

  @Test
  void aTableIsNotRewrittenForEachEntryThatExpires() {
    IntStream.range(0, 1000)
        .forEach(i -> store.put(key(i), noise(i, 100), Duration.ofSeconds(1 + i)));
    store.flush();
    for (int second = 0; second < 1000; second++) {
      clock.advance(Duration.ofSeconds(1));
      ticker.tick();
    }
    Stats stats = store.stats();

    assertThat(stats.tables()).isZero();
    assertThat(stats.compactionBytesWritten()).isLessThan(4 * stats.flushBytesWritten());
  }

  @Test
  void aSnapshotOutlivesCompactionAndExpiryAndThenGivesItsSpaceBack() {
    fill(store, 0, 1000, 1);
    store.put(K, K, HOUR);
    Snapshot snapshot = store.snapshot();
    store.snapshot().close();
    IntStream.range(0, 1000).forEach(i -> store.delete(key(i)));
    clock.advance(HOUR);
    store.compact();
    ticker.tick();

    assertThat(keysOf(store, KeyRange.all())).isEmpty();
    assertThat(keysOf(snapshot, KeyRange.all())).hasSize(1001);
    assertThat(snapshot.getAll(List.of(K, key(7)))).containsExactly(K, noise(7, 100));

    snapshot.close();
    ticker.tick();
    assertThat(store.stats().tableBytes()).isZero();
    assertThatIllegalStateException()
        .isThrownBy(() -> snapshot.get(K))
        .withMessageContaining("closed");
  }

  @Test
  void theVersionsOfOneKeyMaySpanManyBlocks() {
    List<Snapshot> snapshots = new ArrayList<>();
    for (int version = 0; version < 20; version++) {
      store.put(K, noise(version, 1500));
      snapshots.add(store.snapshot());
    }
    store.compact();

    for (int version = 0; version < 20; version++) {
      assertThat(snapshots.get(version).get(K)).isEqualTo(noise(version, 1500));
      assertThat(keysOf(snapshots.get(version), KeyRange.prefix(K).reversed())).hasSize(1);
    }
  }
}
