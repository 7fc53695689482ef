package io.bloomery.api;

import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.keysOf;
import static io.bloomery.rig.Fixtures.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.options.SharedMemtableBudget;
import io.bloomery.rig.ChildJvm;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.RealFiles;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The heap that a store needs follows from its settings and its largest value. */
@Timeout(120)
class BoundedMemoryTest {
  @TempDir Path folder;

  static final class LargeValues {
    public static void main(String[] args) {
      int count = Integer.parseInt(args[1]);
      byte[] value = noise(0, Integer.parseInt(args[2]) << 20);
      // Values that barely shrink need the most heap to be packed.
      for (int at = 0; at < value.length && Boolean.parseBoolean(args[3]); at += 1024) {
        Arrays.fill(value, at, at + 200, (byte) 0);
      }
      try (Store store = RealFiles.openUnsynced(Path.of(args[0]), Options.builder())) {
        for (int i = 0; i < count; i++) {
          value[0] = (byte) i;
          store.put(noise(i, 16), value);
        }
        store.compact();
        for (int i = 0; i < count; i += 5) {
          value[0] = (byte) i;
          if (!Arrays.equals(store.get(noise(i, 16)), value)) {
            throw new AssertionError("value " + i + " is wrong");
          }
        }
        System.out.println(
            store.stats().estimatedKeys()
                + " keys, "
                + store.stats().backgroundFailures()
                + " failures");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"128m, 100, 8, false", "128m, 40, 8, true", "512m, 16, 64, true"})
  void largeValuesAreMergedInASmallHeap(String heap, int count, int mebibytes, boolean shrinks)
      throws Exception {
    try (ChildJvm child =
        ChildJvm.withHeap(heap, LargeValues.class, folder, count, mebibytes, shrinks)) {
      assertThat(child.finish()).containsExactly(count + " keys, 0 failures");
    }
    assertThat(Store.verify(folder).problems()).isEmpty();
  }

  static final class ManyStores {
    public static void main(String[] args) {
      Options.Builder options =
          Options.builder().memtableBudget(SharedMemtableBudget.ofBytes(16 << 20));
      List<Store> stores =
          IntStream.range(0, 20)
              .mapToObj(i -> RealFiles.openUnsynced(Path.of(args[0], "store" + i), options))
              .toList();
      stores.forEach(
          store -> IntStream.range(0, 60).forEach(i -> store.put(key(i), new byte[60_000])));
      System.out.println(stores.stream().mapToLong(store -> store.stats().estimatedKeys()).sum());
      stores.forEach(Store::close);
    }
  }

  @Test
  void twentyStoresThatShareABudgetFitInAHeapSmallerThanTheirRows() throws Exception {
    try (ChildJvm child = ChildJvm.withHeap("48m", ManyStores.class, folder)) {
      assertThat(child.finish()).containsExactly("1200");
    }
  }

  @Test
  void aCloseLeavesNoLargeLogToTheNextOpen() {
    try (Store store = RealFiles.openUnsynced(folder, Options.builder().memtableBytes(256 << 20))) {
      IntStream.range(0, 100).forEach(i -> store.put(key(i), noise(i, 100_000)));
    }
    try (Store store = Store.open(folder, Options.builder().readOnly(true).build())) {
      assertThat(store.stats().memtableBytes()).isZero();
      assertThat(keysOf(store, KeyRange.all())).hasSize(100);
    }
  }

  @Test
  void oneBudgetBoundsTheMemtablesOfManyStoresAndSparesTheSmall() throws Exception {
    int budget = 1 << 20;
    Options.Builder options =
        Options.builder().memtableBudget(SharedMemtableBudget.ofBytes(budget));
    List<Store> stores =
        IntStream.range(0, 20)
            .mapToObj(i -> RealFiles.openUnsynced(folder.resolve("store" + i), options))
            .toList();
    fill(stores.get(0), 0, 10, 1);
    for (int row = 0; row < 3000; row += 100) {
      for (Store store : stores.subList(1, 20)) {
        fill(store, row, row + 100, 1);
        assertThat(stores.stream().mapToLong(open -> open.stats().memtableBytes()).sum())
            .isLessThan(budget + 20 * budget / 64);
      }
    }
    assertThat(stores.get(0).stats().flushes()).isZero();

    Fixtures.onThreads(
        4,
        thread -> {
          for (Store store : stores.subList(5 * thread, 5 * thread + 5)) {
            fill(store, 0, 6000, 1);
            assertThat(keysOf(store, KeyRange.all())).hasSize(6000);
            store.close();
          }
        });
  }
}
