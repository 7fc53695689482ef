package io.bloomery.api;

import static io.bloomery.rig.Fixtures.bytes;
import static io.bloomery.rig.Fixtures.during;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.manual;
import static io.bloomery.rig.Fixtures.noise;
import static io.bloomery.stats.Explanation.Outcome.DELETED;
import static io.bloomery.stats.Explanation.Outcome.EXPIRED;
import static io.bloomery.stats.Explanation.Outcome.FALSE_POSITIVE;
import static io.bloomery.stats.Explanation.Outcome.FOUND;
import static io.bloomery.stats.Explanation.Outcome.NO_FILTER;
import static io.bloomery.stats.Explanation.Outcome.OUT_OF_RANGE;
import static io.bloomery.stats.Explanation.Outcome.REJECTED_BY_FILTER;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.options.Compression;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualClock;
import io.bloomery.stats.Explanation;
import io.bloomery.stats.Stats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LookupTest {
  @TempDir Path folder;

  private static List<Explanation.Outcome> outcomes(Store store, int number) {
    return store.explain(key(number)).steps().stream().map(Explanation.Step::outcome).toList();
  }

  @Test
  void getAllReadsEachBlockOnceWithoutACache() {
    try (Store store = Store.open(folder, manual().build())) {
      fill(store, 0, 1000, 1);
      store.flush();
      List<byte[]> keys = new Random(1).ints(3000, 0, 1100).mapToObj(Fixtures::key).toList();
      Stats stats = during(store, () -> store.getAll(keys));

      assertThat(stats.blockReads()).isEqualTo(stats.tableStats().get(0).blocks());
      assertThat(stats.gets()).isEqualTo(3000);
      assertThat(stats.filterChecks())
          .isEqualTo(during(store, () -> keys.forEach(store::get)).filterChecks());
      List<byte[]> twice = store.getAll(List.of(key(5), key(2000), key(5)));
      assertThat(twice).containsExactly(noise(5, 100), null, noise(5, 100));
      assertThat(twice.get(0)).isNotSameAs(twice.get(2));
    }
  }

  @Test
  void fourThreadsRacingPutIfAbsentWinEachIdOnce() throws Exception {
    int ids = 100_000;
    AtomicInteger wins = new AtomicInteger();
    byte[] winners = new byte[ids];
    try (Store store = Store.open(folder, Options.builder().memtableBytes(500_000).build())) {
      Fixtures.onThreads(
          4,
          thread -> {
            for (int id = 0; id < ids; id++) {
              if (store.putIfAbsent(key(id), new byte[] {(byte) thread})) {
                wins.incrementAndGet();
                winners[id] = (byte) thread;
              }
            }
          });
      assertThat(wins).hasValue(ids);
      assertThat(IntStream.range(0, ids).filter(id -> store.get(key(id))[0] != winners[id]))
          .isEmpty();
    }
  }

  @Test
  void explainNamesWhatEachPlaceAnswered() {
    ManualClock clock = new ManualClock();
    try (Store store = Store.open(folder, manual().filter(FilterPolicy.none()).build())) {
      fill(store, 0, 4000, 2);
      store.flush();
    }
    try (Store store =
        Store.open(folder, manual().filter(FilterPolicy.bloom(10)).clock(clock).build())) {
      fill(store, 1000, 3000, 4);
      store.delete(key(1002));
      store.put(key(1006), bytes("brief"), Duration.ofSeconds(1));
      store.flush();
      clock.advance(Duration.ofSeconds(1));

      assertThat(outcomes(store, 2)).containsExactly(OUT_OF_RANGE, OUT_OF_RANGE, FOUND);
      store.put(key(7), bytes("new"));
      assertThat(outcomes(store, 7)).containsExactly(FOUND);
      assertThat(outcomes(store, 1002)).containsExactly(REJECTED_BY_FILTER, DELETED);
      assertThat(outcomes(store, 1006)).containsExactly(REJECTED_BY_FILTER, EXPIRED);
      assertThat(IntStream.range(500, 1490).mapToObj(i -> outcomes(store, 2 * i + 1)).distinct())
          .containsExactlyInAnyOrder(
              List.of(REJECTED_BY_FILTER, REJECTED_BY_FILTER, NO_FILTER),
              List.of(REJECTED_BY_FILTER, FALSE_POSITIVE, NO_FILTER));
      assertThat(store.stats().gets()).isZero();
    }
  }

  @Test
  void explainSaysWhereEachBlockLiesAndWhereItCameFrom() throws IOException {
    try (Store store = Store.open(folder)) {
      fill(store, 0, 1000, 1);
      store.flush();
      Explanation.Step first = store.explain(key(500)).steps().get(1);
      Explanation.Block block = first.blocks().get(0);

      assertThat(block.fromCache()).isFalse();
      assertThat(store.explain(key(500)).steps().get(1).blocks().get(0).fromCache()).isTrue();
      byte[] file = Files.readAllBytes(folder.resolve(first.table().fileName()));
      int start = (int) block.offset();
      assertThat(block.size()).isBetween(3900, 4096);
      assertThat(Arrays.copyOfRange(file, start, start + block.size()))
          .containsSequence(noise(500, 100));
    }
  }

  @Test
  void lz4IsKeptOnlyWhereItSavesSpace() {
    LongFunction<byte[]> text = i -> bytes(("row " + i + " ").repeat(10));
    LongFunction<byte[]> noise = i -> noise(i, 500);

    assertThat(tableBytes("a", Compression.LZ4, text))
        .isLessThan(tableBytes("b", Compression.NONE, text) / 2);
    assertThat(tableBytes("c", Compression.LZ4, noise))
        .isEqualTo(tableBytes("d", Compression.NONE, noise));
  }

  private long tableBytes(String name, Compression compression, LongFunction<byte[]> values) {
    try (Store store =
        Store.open(folder.resolve(name), manual().compression(compression).build())) {
      IntStream.range(0, 1000).forEach(i -> store.put(key(i), values.apply(i)));
      store.flush();
      IntStream.range(0, 1000)
          .forEach(i -> assertThat(store.get(key(i))).isEqualTo(values.apply(i)));
      return store.stats().tableBytes();
    }
  }
}
