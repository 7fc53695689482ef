package io.bloomery.map;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.during;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Snapshot;
import io.bloomery.Transaction;
import io.bloomery.error.CodecException;
import io.bloomery.error.CorruptionException;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.QuietLog;
import io.bloomery.stats.Stats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Iterators are weakly consistent, take bounded memory, and hold nothing in the store. */
@ExtendWith(QuietLog.class)
class MapIteratorTest extends MapFixture {
  private StoreMap<Integer, byte[]> flushed(int rows, int valueBytes) {
    StoreMap<Integer, byte[]> map = StoreMap.of(store, "rows", Codec.INTEGER, Codec.BYTES);
    IntStream.range(0, rows).forEach(i -> map.set(i, Fixtures.noise(i, valueBytes)));
    store.flush();
    return map;
  }

  @Test
  void anIteratorThatIsDroppedHoldsNothing() {
    StoreMap<Integer, byte[]> map = flushed(1000, 100);
    Iterator<Integer> halfway = map.keySet().iterator();
    assertThat(halfway.next()).isZero();
    assertThat(map.values().stream().findFirst()).isPresent();
    assertThat(store.stats().openCursors() + store.stats().openSnapshots()).isZero();

    map.clear();
    store.compact();
    assertThat(Fixtures.files(folder, ".sst")).isEmpty();
    assertThat(halfway).toIterable().hasSizeLessThan(32);
  }

  @Test
  void itReadsAheadByLittleAtFirstAndNeverByMuch() {
    Iterator<byte[]> values = flushed(5000, 1000).values().iterator();
    assertThat(during(store, values::next).bytesRead()).isLessThan(50_000);
    long longest =
        IntStream.range(1, 5000)
            .mapToLong(i -> during(store, values::next).bytesRead())
            .max()
            .orElse(0);
    assertThat(longest).isBetween(200_000L, 300_000L);
    assertThat(values).isExhausted();
  }

  @Test
  void largeValuesAreReadOneAtATime() {
    Iterator<byte[]> values = flushed(4, 1 << 20).values().iterator();
    assertThat(during(store, values::next).bytesRead()).isBetween(1L << 20, 3L << 19);
  }

  @Test
  void aKeyThatStaysComesOnceWhateverElseChanges() {
    StoreMap<Integer, byte[]> map = flushed(6000, 10);
    Random random = new Random(1);
    for (StoreMap<Integer, byte[]> view : List.of(map, map.descendingMap())) {
      List<Integer> seen = new ArrayList<>();
      for (Integer key : view.keySet()) {
        seen.add(key);
        map.compute(2 * random.nextInt(3000) + 1, (odd, old) -> old == null ? new byte[1] : null);
        if (seen.size() % 1500 == 0) {
          store.compact();
        }
      }
      assertThat(seen).isSortedAccordingTo(view.comparator()).doesNotHaveDuplicates();
      assertThat(seen).filteredOn(key -> key % 2 == 0).hasSize(3000);
    }
  }

  @Test
  void inASnapshotItSeesOneMoment() {
    StoreMap<Integer, byte[]> map = flushed(1000, 10);
    try (Snapshot snapshot = store.snapshot()) {
      assertThat(map.in(snapshot).keySet().stream().peek(key -> map.clear())).hasSize(1000);
    }
  }

  @Test
  void inATransactionItSeesThatTransactionsWritesAtOnce() {
    Consumer<ConcurrentMap<String, Long>> passOn =
        map -> {
          for (Map.Entry<String, Long> entry : map.entrySet()) {
            int key = Integer.parseInt(entry.getKey());
            if (key < 200 && key % 50 < 10) {
              map.merge("" + (key + 2), entry.getValue(), Long::sum);
              map.remove("" + (key + 5));
              map.put("" + (key + 100), entry.getValue());
            }
          }
        };
    IntStream.range(100, 200).forEach(key -> counts.set("" + key, 10L));
    ConcurrentMap<String, Long> expected = new ConcurrentSkipListMap<>(counts);
    passOn.accept(expected);
    try (Transaction transaction = store.begin()) {
      passOn.accept(counts.in(transaction));
      transaction.commit();
    }
    assertThat(counts).isEqualTo(expected);
  }

  @Test
  void aParallelStreamReadsNoFurtherAhead() {
    StoreMap<Integer, byte[]> map = flushed(300, 10_000);
    Stats cost =
        during(store, () -> assertThat(map.values().parallelStream().findFirst()).isPresent());
    assertThat(cost.bytesRead()).isLessThan(300_000);
  }

  @Test
  void nothingButSizeCountsTheKeys() {
    StoreMap<Integer, byte[]> map = flushed(3000, 100);
    long scan = during(store, () -> assertThat(map.size()).isEqualTo(3000)).blockReads();
    List<Runnable> onePass =
        List.of(
            () -> assertThat(map.keySet().toArray()).hasSize(3000),
            () -> assertThat(map.entrySet().toArray(Map.Entry[]::new)).hasSize(3000),
            () -> assertThat(map.values().stream().toList()).hasSize(3000),
            () -> assertThat(map.keySet().parallelStream().toList()).hasSize(3000).isSorted());
    for (Runnable call : onePass) {
      assertThat(during(store, call).blockReads()).isBetween(scan, scan + 10);
    }
    Stats few =
        during(
            store,
            () -> {
              assertThat(map.keySet().stream().limit(3)).containsExactly(0, 1, 2);
              assertThat(map.keySet().removeAll(Set.of(7, 8))).isTrue();
              assertThat(map.entrySet().isEmpty()).isFalse();
            });
    assertThat(few.blockReads()).isLessThan(10).isLessThan(scan / 5);
  }

  @Test
  void aDamagedBlockIsNeverTakenForTheEnd() throws IOException {
    StoreMap<Integer, byte[]> map = flushed(3000, 100);
    Path table = Fixtures.files(folder, ".sst").get(0);
    Fixtures.flipBit(table, Files.size(table) / 2);

    Iterator<Integer> keys = map.keySet().iterator();
    for (int tries = 0; tries < 2; tries++) {
      assertThatThrownBy(() -> keys.forEachRemaining(key -> {}))
          .isInstanceOf(CorruptionException.class);
    }
    assertThatThrownBy(map::size).isInstanceOf(CorruptionException.class);
    assertThat(store.stats().openCursors()).isZero();
  }

  @Test
  void aRowThatCannotBeDecodedThrowsInItsTurnAndCanBeRemoved() {
    counts.putAll(Map.of("a", 1L, "c", 3L));
    store.keyspace("counts").put(bytes("b"), bytes("two"));
    Iterator<Long> values = counts.values().iterator();
    assertThat(values.next()).isEqualTo(1);
    assertThatThrownBy(values::next).isInstanceOf(CodecException.class);
    values.remove();
    assertThat(values.next()).isEqualTo(3);
    assertThat(counts.keySet()).containsExactly("a", "c");
  }

  @Test
  void changingAnArrayChangesNoViewAndNoIterator() {
    StoreMap<byte[], Long> map = StoreMap.of(store, "arrays", Codec.BYTES, Codec.LONG);
    List.of("a", "b", "c").forEach(key -> map.set(bytes(key), 1L));
    byte[] bound = bytes("b");
    StoreMap<byte[], Long> tail = map.tailMap(bound);
    bound[0] = 'a';
    Iterator<byte[]> keys = tail.keySet().iterator();
    keys.next()[0] = 'c';
    keys.remove();
    assertThat(map.keySet()).containsExactly(bytes("a"), bytes("c"));
  }
}
