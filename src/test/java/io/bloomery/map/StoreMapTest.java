package io.bloomery.map;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.during;
import static io.bloomery.rig.Fixtures.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.Transaction;
import io.bloomery.error.CodecException;
import io.bloomery.rig.Fixtures;
import io.bloomery.stats.Stats;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a map does beyond the contract of its interface: its views, its costs and its errors. */
class StoreMapTest extends MapFixture {
  record Click(UUID user, Instant time) {}

  record Cell(String row, long column) {}

  @Test
  void clearingAViewIsOneWriteAndSparesAllElse() {
    StoreMap<String, Long> neighbour = StoreMap.of(store, "counts\1", Codec.STRING, Codec.LONG);
    neighbour.set("", 1L);
    store.put(bytes("counts"), bytes("plain"));
    IntStream.range(1000, 2000).forEach(i -> counts.set("" + i, 1L));
    store.flush();

    Stats cost = during(store, counts.subMap("1000", false, "1998", true).descendingMap()::clear);
    assertThat(List.of(cost.writes(), cost.blockReads())).containsExactly(1L, 0L);
    assertThat(counts.keySet()).containsExactly("1000", "1999");

    assertThat(during(store, counts.values()::clear).writes()).isEqualTo(1);
    assertThat(counts).isEmpty();
    assertThat(neighbour).hasSize(1);
    assertThat(store.contains(bytes("counts"))).isTrue();
  }

  @Test
  void keysAloneDecodeNoValueAndReadNoLargeOne() {
    Codec<byte[]> writeOnly =
        Codec.of(
            bytes -> bytes,
            bytes -> {
              throw new AssertionError("a value was decoded");
            });
    StoreMap<Integer, byte[]> map = StoreMap.of(store, "large", Codec.INTEGER, writeOnly);
    IntStream.range(0, 6).forEach(i -> map.set(i, Fixtures.noise(i, 200_000)));
    store.flush();

    NavigableSet<Integer> keys = map.keySet();
    Stats cost =
        during(
            store,
            () -> {
              assertThat(map.containsKey(2) && !map.isEmpty() && keys.contains(3)).isTrue();
              assertThat(keys.stream().toList()).hasSize(map.size()).hasSize(6);
              assertThat(List.of(keys.last(), keys.floor(9), map.higherKey(4))).containsOnly(5);
              assertThat(List.of(keys.pollFirst(), keys.pollLast())).containsExactly(0, 5);
              assertThat(keys.remove(1) && keys.removeIf(key -> key == 2)).isTrue();
              assertThat(keys.retainAll(Set.of(3)) && keys.removeAll(Set.of(3))).isTrue();
              assertThat(map.putIfAbsent(1, new byte[1])).isNull();
            });
    assertThat(cost.bytesRead()).isLessThan(200_000);
  }

  @Test
  void anEmptyWindowOfClicksSoonReadsNextToNothing() {
    StoreMap<Click, String> clicks =
        StoreMap.of(store, "clicks", Codec.record(Click.class), Codec.STRING);
    Random random = new Random(1);
    List<UUID> users = new ArrayList<>();
    for (int user = 0; user < 3000; user++) {
      users.add(new UUID(random.nextLong(), random.nextLong()));
      for (int click = 0; click < 10; click++) {
        clicks.set(new Click(users.get(user), someTime(random)), "/home");
      }
    }
    store.flush();

    Runnable askWindows =
        () -> {
          for (UUID user : users) {
            Instant from = someTime(random);
            var unused =
                clicks
                    .subMap(new Click(user, from), new Click(user, from.plusSeconds(60)))
                    .isEmpty();
          }
        };
    long atFirst = during(store, askWindows).blockReads();
    long later = during(store, askWindows).blockReads();
    assertThat(atFirst).isGreaterThan(500);
    assertThat(later).isLessThan(30);
  }

  private Instant someTime(Random random) {
    return clock.instant().plusMillis(random.nextLong(30L * 86_400_000));
  }

  @Test
  void startingWithTakesWholeComponents() {
    StoreMap<Cell, Long> cells = StoreMap.of(store, "cells", Codec.record(Cell.class), Codec.LONG);
    for (String row : List.of("", "a", "a\0", "a\1", "ab")) {
      List.of(Long.MIN_VALUE, 0L, Long.MAX_VALUE).forEach(n -> cells.set(new Cell(row, n), n));
    }
    assertThat(cells.startingWith("a").keySet())
        .extracting(Cell::row)
        .containsExactly("a", "a", "a");
    assertThat(cells.startingWith("a", Long.MAX_VALUE).values()).containsExactly(Long.MAX_VALUE);
    assertThat(cells.startingWith()).hasSize(15);
    assertThat(cells.descendingMap().tailMap(new Cell("a", 0)).startingWith("a").values())
        .containsExactly(0L, Long.MIN_VALUE);
    assertThat(cells.startingWith("a").startingWith("ab")).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> cells.startingWith("a").set(new Cell("ab", 0), 1L));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> cells.startingWith("a", 1))
        .withMessage("Cell.column has the type Long, and was given one of Integer");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> cells.startingWith("a", 1L, 2L))
        .withMessage("Cell has 2 components, and 3 were given");
    assertThatNullPointerException().isThrownBy(() -> cells.startingWith("a", null));
  }

  @Test
  void startingWithTakesTheStartOfAStringOrAnArray() {
    List.of("user", "user/", "user/a", "user/😀", "user0").forEach(key -> counts.set(key, 1L));
    assertThat(counts.startingWith("user/").keySet()).containsExactly("user/", "user/a", "user/😀");
    assertThat(counts.startingWith("")).hasSize(5);

    StoreMap<byte[], Long> arrays = StoreMap.of(store, "arrays", Codec.BYTES, Codec.LONG);
    List.of("fe", "ff", "ffff").forEach(key -> arrays.set(hex(key), 1L));
    assertThat(arrays.startingWith(hex("ff")).keySet()).containsExactly(hex("ff"), hex("ffff"));

    assertThatIllegalArgumentException().isThrownBy(() -> counts.startingWith("a", "b"));
    assertThatIllegalArgumentException().isThrownBy(() -> counts.startingWith(1L));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StoreMap.of(store, "longs", Codec.LONG, Codec.LONG).startingWith(1L))
        .withMessageContaining("use subMap");
  }

  @Test
  void theComparatorIsTheStoredOrder() {
    List.of("\uffff", "😀", "a").forEach(key -> counts.set(key, 1L));
    assertThat(counts.keySet()).containsExactly("a", "\uffff", "😀");
    for (StoreMap<String, Long> view : List.of(counts, counts.descendingMap())) {
      assertThat(List.copyOf(view.keySet())).isSortedAccordingTo(view.comparator());
      assertThat(new TreeMap<>(view).keySet()).containsExactlyElementsOf(view.keySet());
      assertThat(view.keySet().spliterator().getComparator()).isEqualTo(view.comparator());
    }
    assertThat(counts.keySet().stream().sorted()).containsExactly("a", "😀", "\uffff");
  }

  @Test
  void aValueThatCannotBeDecodedIsAnErrorAndStays() {
    store.keyspace("counts").put(bytes("a"), bytes("12"));
    List<Runnable> calls =
        List.of(
            () -> counts.get("a"),
            () -> counts.put("a", 1L),
            () -> counts.putIfAbsent("a", 1L),
            () -> counts.remove("a"),
            () -> counts.merge("a", 1L, Long::sum),
            counts::pollFirstEntry,
            () -> assertThat(counts.containsValue(1L)).isFalse(),
            () -> assertThat(counts.equals(Map.of("a", 1L))).isFalse(),
            () -> assertThat(Map.of("a", 1L).equals(counts)).isFalse());
    for (Runnable call : calls) {
      assertThatThrownBy(call::run)
          .isInstanceOf(CodecException.class)
          .hasMessage(
              "cannot decode the value of the key 0x61 in the keyspace \"counts\": 2 bytes are not a Long: it needs more");
    }
    assertThat(store.keyspace("counts").get(bytes("a"))).isEqualTo(bytes("12"));
    counts.set("a", 1L);
    assertThat(counts).isEqualTo(Map.of("a", 1L));
  }

  @Test
  void soIsAKey() {
    store.keyspace("counts").put(hex("ff".repeat(1000)), Codec.LONG.encode(1L));
    assertThatThrownBy(counts.keySet()::pollFirst)
        .isInstanceOf(CodecException.class)
        .hasMessageStartingWith("cannot decode the key 0x" + "ff".repeat(64) + "... in");
    assertThat(counts.size()).isEqualTo(1);
  }

  @Test
  void badArgumentsAreRefused(@TempDir Path elsewhere) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StoreMap.of(store, "a\0b", Codec.LONG, Codec.LONG));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> counts.set("k".repeat(Store.MAX_KEY_BYTES), 1L))
        .withMessageContaining("limit");
    Map<?, ?> untyped = counts;
    assertThatThrownBy(() -> untyped.get(1)).isInstanceOf(ClassCastException.class);
    try (Store other = Store.open(elsewhere);
        Transaction transaction = other.begin();
        Snapshot snapshot = other.snapshot()) {
      assertThatIllegalArgumentException().isThrownBy(() -> counts.in(transaction));
      assertThatIllegalArgumentException().isThrownBy(() -> counts.in(snapshot));
    }
  }

  @Test
  void theLongestKeyIsAsAnyOther() {
    String longest = "k".repeat(Store.MAX_KEY_BYTES - "counts\0".length());
    counts.putAll(Map.of("a", 1L, longest, 2L, "z", 3L));
    assertThat(counts.higherKey(longest)).isEqualTo("z");
    assertThat(counts.floorKey(longest)).isEqualTo(longest);
    counts.tailMap(longest, false).clear();
    assertThat(counts.values()).containsExactly(1L, 2L);
    counts.headMap(longest, true).clear();
    assertThat(counts).isEmpty();
  }

  @Test
  void aMapEndsWithItsTransactionItsSnapshotOrItsStore() {
    List<StoreMap<String, Long>> ended = new ArrayList<>();
    try (Transaction transaction = store.begin();
        Snapshot snapshot = store.snapshot()) {
      ended.addAll(List.of(counts.in(transaction), counts.in(snapshot)));
    }
    ended.forEach(StoreMapTest::hasEnded);
    store.close();
    hasEnded(counts);
  }

  private static void hasEnded(StoreMap<String, Long> map) {
    assertThatIllegalStateException().isThrownBy(() -> map.get("a"));
    assertThatIllegalStateException().isThrownBy(map::isEmpty);
    assertThatIllegalStateException().isThrownBy(map.keySet().iterator()::hasNext);
  }
}
