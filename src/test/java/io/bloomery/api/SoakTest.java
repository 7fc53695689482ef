package io.bloomery.api;

import static io.bloomery.rig.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Cursor;
import io.bloomery.Snapshot;
import io.bloomery.Store;
import io.bloomery.StoreReader;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.RealFiles;
import io.bloomery.stats.Stats;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Run with {@code mvn test -Dtest=SoakTest -Dbloomery.soakMinutes=20}. */
@EnabledIfSystemProperty(named = "bloomery.soakMinutes", matches = ".+")
class SoakTest {
  private static final int KEYS = 50_000;
  private static final int SAMPLES = 60;
  private static final int STEPS_A_ROUND = 4_000;
  private static final long ABSENT = 0;

  private record Sample(long heapBytes, long descriptors, long diskBytes) {}

  private final SplittableRandom random = new SplittableRandom(1);

  /** The seed of each key's value. */
  private final long[] model = new long[KEYS];

  private long steps;

  @Test
  void heapDescriptorsAndDiskUseStayFlat(@TempDir Path folder) throws InterruptedException {
    Duration length =
        Duration.ofMinutes(Long.parseLong(System.getProperty("bloomery.soakMinutes")));
    Options options =
        RealFiles.options()
            .memtableBytes(1 << 20)
            .tableBytes(1 << 20)
            .blockCacheBytes(4 << 20)
            .build();
    List<Sample> samples = new ArrayList<>();
    try (Store store = Store.open(folder, options)) {
      System.out.println("second  heap KiB  descriptors  disk KiB       steps  compactions");
      long start = System.nanoTime();
      for (int i = 1; i <= SAMPLES; i++) {
        while (System.nanoTime() - start < length.toNanos() / SAMPLES * i) {
          pacedRound(store);
        }
        samples.add(sample(store, folder, Duration.ofNanos(System.nanoTime() - start)));
      }
      checkScan(store, model, 0, KEYS);
      assertThat(store.stats().compactions()).isPositive();
    }
    assertFlat("heap", samples, Sample::heapBytes, 1.10);
    assertFlat("descriptors", samples, Sample::descriptors, 1.25);
    assertFlat("disk use", samples, Sample::diskBytes, 1.25);
  }

  /** Rests until the whole process has had a third of one core. */
  private void pacedRound(Store store) throws InterruptedException {
    long start = System.nanoTime();
    Duration used = processorTime();
    round(store);
    while (System.nanoTime() - start < 3 * processorTime().minus(used).toNanos()) {
      Thread.sleep(50);
    }
  }

  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private void round(Store store) {
    long[] before = model.clone();
    try (Snapshot snapshot = store.snapshot()) {
      for (int i = 0; i < STEPS_A_ROUND; i++, steps++) {
        int number = random.nextInt(KEYS);
        int choice = random.nextInt(100);
        if (choice < 45) {
          model[number] = steps + 1;
          store.put(key(number), valueOf(model[number]));
        } else if (choice < 60) {
          model[number] = ABSENT;
          store.delete(key(number));
        } else if (choice < 90) {
          assertThat(store.get(key(number))).isEqualTo(valueOf(model[number]));
        } else if (choice < 98) {
          assertThat(snapshot.get(key(number))).isEqualTo(valueOf(before[number]));
        } else if (choice < 99) {
          checkScan(store, model, number, Math.min(KEYS, number + 50));
        } else {
          checkScan(snapshot, before, number, Math.min(KEYS, number + 50));
        }
      }
    }
  }

  private static byte[] valueOf(long seed) {
    return seed == ABSENT ? null : Fixtures.noise(seed, 50 + (int) (seed % 200));
  }

  private static void checkScan(StoreReader reader, long[] expected, int from, int to) {
    try (Cursor cursor = reader.scan(KeyRange.between(key(from), key(to)))) {
      for (int number = from; number < to; number++) {
        if (expected[number] != ABSENT) {
          assertThat(cursor.next()).isTrue();
          assertThat(cursor.key()).isEqualTo(key(number));
          assertThat(cursor.value()).isEqualTo(valueOf(expected[number]));
        }
      }
      assertThat(cursor.next()).isFalse();
    }
  }

  private Sample sample(Store store, Path folder, Duration elapsed) {
    // Counted first, since a collection closes the files that were forgotten.
    long descriptors = RealFiles.openDescriptors();
    System.gc();
    long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    long disk = Fixtures.files(folder, "").stream().mapToLong(file -> file.toFile().length()).sum();
    Stats stats = store.stats();
    System.out.printf(
        "%6d  %8d  %11d  %8d  %10d  %11d%n",
        elapsed.toSeconds(), heap >> 10, descriptors, disk >> 10, steps, stats.compactions());
    return new Sample(heap, descriptors, disk);
  }

  /** The first third warms up. Medians hide the rise and fall between two compactions. */
  private static void assertFlat(
      String name, List<Sample> samples, ToLongFunction<Sample> figure, double allowedGrowth) {
    long middle = median(samples.subList(SAMPLES / 3, 2 * SAMPLES / 3), figure);
    long last = median(samples.subList(2 * SAMPLES / 3, SAMPLES), figure);
    System.out.printf("%s: median %d in the middle third, %d in the last%n", name, middle, last);
    assertThat(last)
        .as("%s in %s", name, samples)
        .isLessThanOrEqualTo((long) (middle * allowedGrowth));
  }

  private static long median(List<Sample> samples, ToLongFunction<Sample> figure) {
    return samples.stream().mapToLong(figure).sorted().toArray()[samples.size() / 2];
  }
}
