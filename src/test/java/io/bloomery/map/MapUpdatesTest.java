package io.bloomery.map;

import static io.bloomery.rig.Fixtures.hex;
import static io.bloomery.rig.Fixtures.onThreads;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.bloomery.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The updates of a map are atomic, and keep a key's expiry. */
class MapUpdatesTest extends MapFixture {
  private static final Duration HOUR = Duration.ofHours(1);

  @Test
  void anUpdateKeepsTheExpiryAndAPutReplacesIt() {
    Instant end = clock.instant().plus(HOUR);
    assertThat(counts.put("a", 0L, HOUR)).isNull();
    List<Runnable> increments =
        List.of(
            () -> counts.merge("a", 1L, Long::sum),
            () -> counts.compute("a", (key, old) -> old + 1),
            () -> counts.computeIfPresent("a", (key, old) -> old + 1),
            () -> counts.replace("a", 4L),
            () -> counts.replace("a", 4L, 5L),
            () -> counts.replaceAll((key, old) -> old + 1),
            () -> counts.entrySet().iterator().next().setValue(7L));
    for (int i = 0; i < increments.size(); i++) {
      clock.advance(Duration.ofMinutes(1));
      increments.get(i).run();
      assertThat(counts.putIfAbsent("a", -1L, HOUR)).isEqualTo(i + 1);
      assertThat(counts.expiresAt("a")).isEqualTo(end);
    }
    assertThat(counts.put("a", 8L)).isEqualTo(7);
    assertThat(counts.expiresAt("a")).isNull();
    counts.set("a", 9L, HOUR);
    assertThat(counts.expiresAt("a")).isEqualTo(clock.instant().plus(HOUR));
    assertThatIllegalArgumentException().isThrownBy(() -> counts.put("a", 1L, Duration.ZERO));
    assertThat(counts.get("a")).isEqualTo(9);
  }

  @Test
  void aKeyThatExpiresWhileTheFunctionRunsStartsAfresh() {
    counts.set("a", 5L, HOUR);
    Long result =
        counts.compute(
            "a",
            (key, old) -> {
              clock.advance(HOUR);
              return old == null ? 1 : old + 1;
            });
    assertThat(result).isEqualTo(1);
    assertThat(counts.get("a")).isEqualTo(1);
    assertThat(counts.expiresAt("a")).isNull();
  }

  @Test
  void racingThreadsLoseNoUpdate() throws Exception {
    counts.set("a", 0L);
    onThreads(
        4,
        thread -> {
          for (int i = 0; i < 300; i++) {
            counts.merge("a", 1L, Long::sum);
            Long seen;
            do {
              seen = counts.get("a");
            } while (!counts.replace("a", seen, seen + 1));
          }
        });
    assertThat(counts.get("a")).isEqualTo(2400);
  }

  @Test
  void eachValueIsWonOrTakenByOneThread() throws Exception {
    Queue<Long> taken = new ConcurrentLinkedQueue<>();
    onThreads(
        4,
        thread -> {
          for (long i = thread; i < 2000; i += 4) {
            Long old = i % 3 == 0 ? counts.put("a", i) : counts.putIfAbsent("a", i);
            if (old != null) {
              taken.add(i % 3 == 0 ? old : i);
            }
            Map.Entry<String, Long> polled = i % 5 == 0 ? counts.pollFirstEntry() : null;
            Long removed = polled != null ? polled.getValue() : counts.remove("a");
            if (removed != null) {
              taken.add(removed);
            }
          }
        });
    assertThat(taken).hasSize(2000).doesNotHaveDuplicates();
  }

  @Test
  void anUpdateEndsHoweverOftenOthersSetItsKey() throws Exception {
    AtomicBoolean isDone = new AtomicBoolean();
    counts.set("a", 0L);
    onThreads(
        4,
        thread -> {
          for (long i = 0; thread > 0 && !isDone.get(); i++) {
            counts.set("a", i);
          }
          try {
            for (int i = 0; thread == 0 && i < 100; i++) {
              assertThat(counts.merge("a", -1L, (old, given) -> given)).isEqualTo(-1);
            }
          } finally {
            isDone.set(true);
          }
        });
  }

  @Test
  void onlyTheFunctionOfComputeIfAbsentMayWrite() {
    assertThat(counts.computeIfAbsent("a", key -> counts.merge("ids", 1L, Long::sum))).isEqualTo(1);
    assertThatIllegalStateException()
        .isThrownBy(() -> counts.compute("a", (key, old) -> counts.merge("ids", 1L, Long::sum)));
    assertThat(counts).isEqualTo(Map.of("a", 1L, "ids", 1L));
  }

  @Test
  void mapsInOneTransactionChangeTogetherOrNotAtAll() {
    StoreMap<Long, String> names = StoreMap.of(store, "names", Codec.LONG, Codec.STRING);
    for (boolean commits : List.of(false, true)) {
      try (Transaction transaction = store.begin()) {
        names.in(transaction).set(counts.in(transaction).merge("ids", 1L, Long::sum), "ada");
        assertThat(names.in(transaction)).isEqualTo(Map.of(1L, "ada"));
        assertThat(names.size() + counts.size()).isZero();
        if (commits) {
          transaction.commit();
        }
      }
    }
    assertThat(names).isEqualTo(Map.of(1L, "ada"));
    assertThat(counts).isEqualTo(Map.of("ids", 1L));
    assertThatIllegalStateException()
        .isThrownBy(() -> store.transact(transaction -> names.remove(1L)));
    assertThat(names).hasSize(1);
  }

  @Test
  void aRemovalByValueSparesOneThatHasChanged() {
    counts.putAll(Map.of("a", 1L, "b", 1L));
    counts.values().removeIf(value -> CompletableFuture.supplyAsync(this::raiseB).join());
    assertThat(counts).isEqualTo(Map.of("b", 2L));
  }

  private boolean raiseB() {
    counts.set("b", 2L);
    return true;
  }

  @Test
  void arraysAreComparedByTheirBytes() {
    StoreMap<byte[], byte[]> map = StoreMap.of(store, "arrays", Codec.BYTES, Codec.BYTES);
    map.set(hex("01"), hex("aa"));
    assertThat(map.containsValue(hex("aa")) && !map.containsValue(hex("bb"))).isTrue();
    assertThat(map.entrySet().contains(Map.entry(hex("01"), hex("aa")))).isTrue();
    assertThat(map.replace(hex("01"), hex("bb"), hex("cc"))).isFalse();
    assertThat(map.replace(hex("01"), hex("aa"), hex("cc"))).isTrue();
    assertThat(map.values().removeIf(value -> true)).isTrue();
    assertThat(map).isEmpty();
  }

  @Test
  void aLargePutAllIsWrittenInAFewBatches() {
    Set<Long> writesSeen = new TreeSet<>();
    Codec<byte[]> watching =
        Codec.of(
            bytes -> {
              writesSeen.add(store.stats().writes());
              return bytes;
            },
            bytes -> bytes);
    StoreMap<Integer, byte[]> map = StoreMap.of(store, "rows", Codec.INTEGER, watching);
    Map<Integer, byte[]> many = new TreeMap<>();
    IntStream.range(0, 12_000).forEach(i -> many.put(i, new byte[i < 3 ? 600_000 : 1]));
    map.putAll(many);
    assertThat(writesSeen).containsExactly(0L, 2L, 10_002L);
    assertThat(map.size()).isEqualTo(12_000);
  }
}
