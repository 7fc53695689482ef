package io.bloomery.api;

import static io.bloomery.rig.Fixtures.contentsOf;
import static io.bloomery.rig.Fixtures.during;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.StoreBridge;
import io.bloomery.WriteBatch;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.table.TableFile;
import io.bloomery.internal.table.TableLayout;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.ManualTicker;
import io.bloomery.rig.UnsyncedDisk;
import io.bloomery.stats.FilterKind;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stores hold even keys, and misses are odd ones. */
class FilterBudgetTest {
  private static final int KEYS = 100_000;

  private final Random random = new Random(1);
  @TempDir Path folder;

  private Store open(Options.Builder options) {
    Environment fast = new Environment(new UnsyncedDisk(), new ManualTicker());
    return StoreBridge.open(folder, options.executor(Runnable::run).build(), fast);
  }

  private static void flushKeys(Store store, int keys, java.util.function.IntPredicate chosen) {
    WriteBatch batch = new WriteBatch();
    IntStream.range(0, keys).filter(chosen).forEach(i -> batch.put(key(2 * i), new byte[0]));
    store.write(batch);
    store.flush();
  }

  /** Three runs with 90%, 9% and 1% of the keys. */
  private static void writeUnevenRuns(Store store) {
    flushKeys(store, KEYS, i -> i % 10 != 0);
    store.compact();
    flushKeys(store, KEYS, i -> i % 10 == 0 && i % 100 != 0);
    flushKeys(store, KEYS, i -> i % 100 == 0);
  }

  private static double wastedReads(Store store, int misses, java.util.function.IntSupplier rows) {
    Stats stats =
        during(
            store,
            () -> IntStream.range(0, misses).forEach(i -> store.get(key(2 * rows.getAsInt() + 1))));
    return (double) stats.blockReads() / misses;
  }

  private static void assertAllPresent(Store store) {
    assertThat(IntStream.range(0, KEYS).filter(i -> i % 7 == 0 && !store.contains(key(2 * i))))
        .isEmpty();
  }

  private static List<Long> loadedBytes(Store store) {
    return store.stats().tableStats().stream().map(TableStats::filterBytes).toList();
  }

  @Test
  void theSameMemoryWastesFarFewerReadsThanBloomFilters() {
    try (Store store = open(manual().tableBytes(200_000))) {
      writeUnevenRuns(store);
      double bloom = wastedReads(store, 300_000, () -> random.nextInt(KEYS));
      Stats before = store.stats();

      store.setFilterPolicy(FilterPolicy.ribbon(10));
      store.rebuildFilters();

      Stats after = store.stats();
      assertThat(after.filterBytes()).isBetween(KEYS * 10L / 8 - 8, KEYS * 10L / 8);
      assertThat(after.tablesWith(FilterKind.RIBBON)).isEqualTo(before.tables());
      assertThat(after.sortedRuns()).isEqualTo(3);
      assertThat(after.compactions()).isEqualTo(before.compactions());
      assertThat(after.tableStats().get(0).bitsPerKey()).isGreaterThan(12);
      assertThat(wastedReads(store, 300_000, () -> random.nextInt(KEYS)))
          .isBetween(0.001, bloom / 14);
      assertAllPresent(store);
    }
  }

  @Test
  void aNewBudgetTakesEffectAtOnceAndIsStored() throws IOException {
    try (Store store = open(manual().tableBytes(200_000).filter(FilterPolicy.ribbon(10)))) {
      writeUnevenRuns(store);
      Map<String, String> files = contentsOf(folder);
      for (long budget : new long[] {200_000, 50_000, 3000, 0, 90_000}) {
        store.setFilterPolicy(FilterPolicy.ribbonWithin(budget));
        store.rebuildFilters();
        Stats stats = store.stats();

        assertThat(stats.filterBudgetBytes()).hasValue(budget);
        assertThat(stats.filterBytes()).isBetween(budget - 1500, budget);
        assertThat(stats.unfilteredTables() > 0).isEqualTo(budget <= 3000);
        assertAllPresent(store);
      }
      files.remove("MANIFEST");
      assertThat(contentsOf(folder)).containsAllEntriesOf(files);
    }
    try (Store store = open(manual().readOnly(true))) {
      assertThat(store.stats().filterBytes()).isBetween(88_500L, 90_000L);
    }
    try (Store store = open(manual().filter(FilterPolicy.bloom(10)))) {
      assertThat(store.stats().filterBudgetBytes()).isEmpty();
      assertThat(store.stats().tableStats())
          .allMatch(table -> table.predictedFalsePositiveRate() == 1.0 / 1024);
    }
  }

  @Test
  void grantsFollowTheHotRangeAndThenHoldStill() {
    try (Store store = open(manual().tableBytes(24_000).filter(FilterPolicy.ribbon(10)))) {
      flushKeys(store, KEYS, i -> true);
      store.compact();
      assertThat(store.stats().tables()).isGreaterThanOrEqualTo(50);
      List<Long> even = loadedBytes(store);
      double before = wastedReads(store, 400_000, () -> random.nextInt(KEYS));
      assertThat(loadedBytes(store)).isEqualTo(even);

      for (int hot : new int[] {KEYS / 10, KEYS * 7 / 10}) {
        java.util.function.IntSupplier skewed =
            () ->
                (hot
                        + (random.nextInt(10) > 0
                            ? random.nextInt(KEYS / 10)
                            : KEYS / 10 + random.nextInt(KEYS * 9 / 10)))
                    % KEYS;
        wastedReads(store, 700_000, skewed);

        assertThat(wastedReads(store, 500_000, skewed)).isLessThan(before / 2.5);
        assertThat(store.stats().filterBytes()).isLessThanOrEqualTo(KEYS * 10 / 8);
      }

      wastedReads(store, 700_000, () -> random.nextInt(KEYS / 50));
      assertThat(store.stats().tableStats()).allMatch(table -> table.bitsPerKey() > 7);
    }
  }

  @Test
  void theBudgetHoldsAtEveryMomentWhileTheTreeChanges() throws Exception {
    AtomicBoolean done = new AtomicBoolean();
    try (Store store =
        open(
            Options.builder()
                .memtableBytes(60_000)
                .tableBytes(30_000)
                .filter(FilterPolicy.ribbon(8)))) {
      Fixtures.onThreads(
          2,
          thread -> {
            if (thread == 0) {
              random.ints(60_000, 0, KEYS).forEach(i -> store.put(key(i), new byte[0]));
              done.set(true);
            }
            do {
              assertThat(store.stats().filterBudgetExceeded()).isFalse();
            } while (!done.get());
          });
      assertThat(store.stats().compactions()).isPositive();
      assertThat(store.stats().unfilteredTables()).isZero();
    }
  }

  @Test
  void kindsMixAndBloomFiltersAreChargedFirst() {
    try (Store store = open(manual().filter(FilterPolicy.none()))) {
      flushKeys(store, KEYS, i -> i % 3 == 0);
      store.setFilterPolicy(FilterPolicy.bloom(12));
      flushKeys(store, KEYS, i -> i % 3 == 1);
      store.setFilterPolicy(FilterPolicy.ribbonWithin(40_000));
      flushKeys(store, KEYS, i -> i % 3 == 2);
      flushKeys(store, 200, i -> true);
      Stats stats = store.stats();

      assertThat(stats.tableStats())
          .extracting(TableStats::filterKind)
          .containsExactly(FilterKind.BLOOM, FilterKind.RIBBON, FilterKind.BLOOM, FilterKind.NONE);
      assertThat(stats.tableStats().get(0).bitsPerKey()).isBetween(24.0, 27.0);
      assertThat(stats.filterBudgetExceeded()).isTrue();
      assertThat(stats.unfilteredTables()).isEqualTo(2);
      assertAllPresent(store);

      store.rebuildFilters();
      assertThat(store.stats().filterBudgetExceeded()).isFalse();
      assertThat(store.stats().unfilteredTables()).isZero();
      assertAllPresent(store);
    }
  }

  @Test
  void aDamagedColumnIsNeverUsed() throws IOException {
    try (Store store = open(manual().filter(FilterPolicy.ribbon(5)))) {
      flushKeys(store, KEYS, i -> true);
    }
    Path table = Fixtures.files(folder, ".sst").get(0);
    try (TableFile file = new TableFile(new LocalDisk(), table)) {
      TableLayout.Part columns = file.readLayout().part(TableLayout.FILTER_COLUMNS);
      Fixtures.flipBit(table, (columns.offset() + columns.end()) / 2 + 9);
    }

    assertThat(Store.verify(folder).problems()).hasSize(1);
    assertThatThrownBy(() -> open(manual().filter(FilterPolicy.ribbon(15))))
        .isInstanceOf(CorruptionException.class);
    try (Store store = open(manual())) {
      store.setFilterPolicy(FilterPolicy.ribbon(15));
      assertThat(store.stats().tableStats().get(0).bitsPerKey()).isBetween(4.0, 5.0);
      assertAllPresent(store);
    }
  }

  @Test
  void aNegativeOrNonFiniteBudgetIsRefused() {
    for (double bad : new double[] {-1, Double.NaN, Double.POSITIVE_INFINITY}) {
      assertThatIllegalArgumentException().isThrownBy(() -> FilterPolicy.ribbon(bad));
    }
    assertThatIllegalArgumentException().isThrownBy(() -> FilterPolicy.ribbonWithin(-1));
  }

  @Test
  void aLoneTableUsesItsWholeBudgetThoughTenColumnsDoNotFit() {
    try (Store store = open(manual().filter(FilterPolicy.ribbon(10)))) {
      IntStream.range(0, KEYS).forEach(i -> store.put(key(2 * i), new byte[0]));
      store.compact();
      assertThat(store.stats().tables()).isOne();
      assertThat(store.stats().filterBytes()).isBetween(KEYS * 10L / 8 - 8, KEYS * 10L / 8);
      assertThat(store.stats().tableStats().get(0).predictedFalsePositiveRate())
          .isBetween(0x1p-10, 0.0012);
      assertThat(wastedReads(store, 300_000, () -> random.nextInt(KEYS))).isBetween(0.0008, 0.0014);
      assertAllPresent(store);
    }
  }
}
