package io.bloomery.map;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.Transaction;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.QuietLog;
import io.bloomery.rig.SimulatedDisk;
import io.bloomery.rig.Sweeps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Random;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Applies random calls to random views of a map and of a {@link ConcurrentSkipListMap}. Both must
 * give the same results, and throw the same exceptions.
 */
@ExtendWith(QuietLog.class)
class MapModelTest {
  record Key(long group, String name) {}

  /** A call on either map. */
  private interface Call extends Function<ConcurrentNavigableMap<Key, Long>, Object> {}

  private Random random;
  private RandomKeys any;
  private int largest;
  private int refused;

  @Test
  void everyViewMatchesAConcurrentSkipListMap() {
    Sweeps.forSeeds(Fixtures.LONG ? 1000 : 10, this::run);
    assertThat(largest).as("keys, which must fill several pages").isGreaterThan(160);
    assertThat(refused).isPositive();
  }

  private void run(long seed) {
    random = new Random(seed);
    any = new RandomKeys(random);
    SimulatedDisk disk = Sweeps.disk(seed);
    ConcurrentSkipListMap<Key, Long> model =
        new ConcurrentSkipListMap<>(
            comparing(Key::group).thenComparing(Key::name, RandomKeys.BY_CODE_POINT));
    for (int opens = 0; opens < 3; opens++) {
      try (Store store = Sweeps.open(disk, Sweeps.FOLDER, Sweeps.options(seed + opens).build())) {
        StoreMap<Key, Long> map = StoreMap.of(store, "m", Codec.record(Key.class), Codec.LONG);
        for (int round = 0; round < 8; round++) {
          model = round(store, map, model);
        }
        assertThat(store.stats().openCursors() + store.stats().openSnapshots()).isZero();
      }
    }
  }

  /** Changes the map by itself and in a transaction, beside a snapshot. Returns the new model. */
  private ConcurrentSkipListMap<Key, Long> round(
      Store store, StoreMap<Key, Long> map, ConcurrentSkipListMap<Key, Long> before) {
    ConcurrentSkipListMap<Key, Long> model = new ConcurrentSkipListMap<>(before);
    try (Snapshot snapshot = store.snapshot()) {
      for (int i = 0; i < 60; i++) {
        Key key = key();
        map.set(key, (long) i % 4);
        model.put(key, (long) i % 4);
      }
      change(map, model);
      try (Transaction transaction = store.begin()) {
        ConcurrentSkipListMap<Key, Long> pending = new ConcurrentSkipListMap<>(model);
        change(map.in(transaction), pending);
        if (random.nextBoolean()) {
          transaction.commit();
          model = pending;
        }
      }
      for (int i = 0; i < 5; i++) {
        compare(map.in(snapshot), before, read());
      }
    }
    assertThat(List.copyOf(map.entrySet())).isEqualTo(List.copyOf(model.entrySet()));
    largest = Math.max(largest, model.size());
    return model;
  }

  private void change(StoreMap<Key, Long> map, ConcurrentNavigableMap<Key, Long> model) {
    for (int i = 0; i < 30; i++) {
      compare(map, model, random.nextBoolean() ? read() : write());
    }
    long group = any.edge();
    assertThat(List.copyOf(map.startingWith(group).keySet()))
        .isEqualTo(model.keySet().stream().filter(key -> key.group == group).toList());
  }

  private void compare(
      ConcurrentNavigableMap<Key, Long> map, ConcurrentNavigableMap<Key, Long> model, Call call) {
    Call inView = call;
    Key near = key(); // Bounds that are equal, or next to each other, are the hard ones.
    for (int depth = random.nextInt(4); depth > 0; depth--) {
      Call inner = inView;
      UnaryOperator<ConcurrentNavigableMap<Key, Long>> view = view(near);
      inView = whole -> inner.apply(view.apply(whole));
    }
    assertThat(outcome(inView, map)).isEqualTo(outcome(inView, model));
  }

  private Object outcome(Call call, ConcurrentNavigableMap<Key, Long> map) {
    try {
      return call.apply(map);
    } catch (IllegalArgumentException | NoSuchElementException e) {
      refused++;
      return e.getClass();
    }
  }

  private Key key() {
    String text = any.text();
    return new Key(any.edge(), text.length() > 2 ? "" : text);
  }

  private Key bound(Key near) {
    return switch (random.nextInt(6)) {
      case 0 -> near;
      case 1 -> new Key(near.group, near.name + "\0");
      default -> key();
    };
  }

  private UnaryOperator<ConcurrentNavigableMap<Key, Long>> view(Key near) {
    Key from = bound(near);
    Key to = bound(near);
    boolean hasFrom = random.nextBoolean();
    boolean hasTo = random.nextBoolean();
    return switch (random.nextInt(4)) {
      case 0 -> map -> map.subMap(from, hasFrom, to, hasTo);
      case 1 -> map -> map.headMap(to, hasTo);
      case 2 -> map -> map.tailMap(from, hasFrom);
      default -> ConcurrentNavigableMap::descendingMap;
    };
  }

  private Call read() {
    Key key = key();
    return oneOf(
        map -> map.get(key),
        map -> map.containsKey(key),
        map -> map.containsValue(5L),
        map -> map.ceilingEntry(key),
        map -> map.higherKey(key),
        map -> map.floorKey(key),
        map -> map.lowerEntry(key),
        map -> map.firstKey(),
        map -> map.lastEntry(),
        map -> map.isEmpty(),
        map -> map.size(),
        map -> map.entrySet().stream().toList(),
        map -> new ArrayList<>(map.descendingKeySet()),
        map -> map.values().toString());
  }

  private Call write() {
    Key key = key();
    long value = random.nextInt(4);
    if (random.nextInt(40) == 0) {
      return oneOf(
          map -> map.values().removeIf(each -> each == value),
          map -> map.keySet().removeIf(each -> each.name.equals(key.name)),
          map -> run(() -> map.replaceAll((each, old) -> old / 2)),
          map -> run(map::clear));
    }
    return oneOf(
        map -> map.put(key, value),
        map -> run(() -> map.putAll(Map.of(key, value))),
        map -> map.putIfAbsent(key, value),
        map -> map.remove(key),
        map -> map.remove(key, value),
        map -> map.keySet().remove(key),
        map -> map.values().remove(value),
        map -> map.replace(key, value),
        map -> map.replace(key, value, 5L),
        map -> map.merge(key, value, (old, given) -> old == 0 ? null : old + given),
        map -> map.compute(key, (same, old) -> value == 0 ? null : value),
        map -> map.computeIfAbsent(key, same -> value == 0 ? null : value),
        map -> map.computeIfPresent(key, (same, old) -> value == 0 ? null : old + 1),
        map -> map.pollFirstEntry(),
        map -> map.navigableKeySet().pollLast());
  }

  private static Object run(Runnable write) {
    write.run();
    return "done";
  }

  private Call oneOf(Call... calls) {
    return calls[random.nextInt(calls.length)];
  }
}
