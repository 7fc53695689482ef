package io.bloomery.api;

import static io.bloomery.rig.Fixtures.during;
import static io.bloomery.rig.Fixtures.fill;
import static io.bloomery.rig.Fixtures.key;
import static io.bloomery.rig.Fixtures.manual;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomery.Store;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import io.bloomery.stats.Explanation;
import io.bloomery.stats.FilterKind;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What filters save, counted on three overlapping runs that hold the even keys. */
class FilterSavingsTest {
  private static final int END = 60_000;
  private static final int MISSES = 29_000;

  @TempDir Path folder;

  private void writeThreeRuns(Options.Builder options) {
    try (Store store = Store.open(folder, options.build())) {
      for (int run = 0; run < 3; run++) {
        fill(store, 2 * run, END, 6);
        store.flush();
      }
    }
  }

  private Stats lookUpMissingKeys(Options.Builder options) {
    try (Store store = Store.open(folder, options.build())) {
      return during(
          store,
          () -> {
            for (int i = 0; i < MISSES; i++) {
              assertThat(store.get(key(101 + 2 * i))).isNull();
            }
          });
    }
  }

  @Test
  void filtersSaveNinetyNineReadsInAHundred() {
    writeThreeRuns(manual());
    Stats without = lookUpMissingKeys(manual().useFilters(false));
    Stats with = lookUpMissingKeys(manual());

    assertThat(without.blockReads()).isEqualTo(3L * MISSES).isEqualTo(without.unfilteredProbes());
    assertThat(without.filterChecks()).isZero();
    assertThat(without.bytesRead() / without.blockReads()).isBetween(3900L, 4096L);
    assertThat(with.gets()).isEqualTo(MISSES);
    assertThat(with.filterChecks()).isEqualTo(3L * MISSES);
    assertThat(with.blockReads())
        .isEqualTo(with.falsePositives())
        .isEqualTo(with.filterChecks() - with.filterRejections())
        .isBetween(1L, without.blockReads() * 11 / 1000);
    assertThat(with.filterBytes()).isCloseTo(30_000L * 10 / 8, withinPercentage(1));
  }

  @Test
  void eachTableReportsWhatItPredictedAndWhatItSaw() {
    writeThreeRuns(manual());
    Stats stats = lookUpMissingKeys(manual());

    assertThat(stats.estimatedKeys()).isEqualTo(30_000);
    assertThat(stats.tableStats()).extracting(TableStats::run).containsExactly(0, 1, 2);
    assertThat(stats.tableStats().get(0).smallestKey()).isEqualTo(key(4));
    assertThat(stats.tableStats().get(0).largestKey()).isEqualTo(key(END - 2));
    for (TableStats table : stats.tableStats()) {
      assertThat(table.level()).isZero();
      assertThat(table.entries()).isEqualTo(10_000);
      assertThat(table.filterKind()).isEqualTo(FilterKind.BLOOM);
      assertThat(table.bitsPerKey()).isBetween(10.0, 10.1);
      assertThat(table.observedChecks()).isCloseTo(MISSES, withinPercentage(30));
      assertThat((double) table.observedFalsePositives() / MISSES)
          .isCloseTo(table.predictedFalsePositiveRate(), withinPercentage(25));
    }
  }

  @Test
  void aStoreWithoutFiltersSaysSo() {
    writeThreeRuns(manual().filter(FilterPolicy.none()));
    Stats stats = lookUpMissingKeys(manual());

    assertThat(stats.unfilteredProbes()).isEqualTo(3L * MISSES);
    assertThat(stats.filterBytes()).isZero();
  }

  @Test
  void anOpenThatNamesNoSettingKeepsTheStoredOnes() {
    Options first = manual().filter(FilterPolicy.bloom(20)).prefixLength(4).build();
    Store.open(folder, first).close();
    writeThreeRuns(manual());
    Stats stats = lookUpMissingKeys(manual());

    assertThat(stats.blockReads()).isLessThan(50);
    for (TableStats table : stats.tableStats()) {
      assertThat(table.bitsPerKey()).isBetween(20.0, 20.1);
      assertThat(table.prefixLength()).isEqualTo(4);
    }
  }

  @Test
  void theBlockCacheAnswersRepeatsAndStaysWithinItsSize() {
    writeThreeRuns(manual());
    Stats stats = lookUpMissingKeys(manual().useFilters(false).blockCacheBytes(200_000));

    assertThat(stats.blockReads() + stats.blockCacheHits()).isEqualTo(3L * MISSES);
    assertThat(stats.blockReads()).isLessThan(MISSES / 2);
    assertThat(stats.blockCacheBytes()).isBetween(150_000L, 200_000L);
  }

  @Test
  void aMissThatTheFiltersRejectAllocatesNothing() {
    writeThreeRuns(manual());
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (Store store = Store.open(folder, manual().build())) {
      fill(store, 0, 1000, 2);
      byte[][] rejected =
          IntStream.range(0, MISSES)
              .mapToObj(i -> key(101 + 2 * i))
              .filter(
                  key ->
                      store.explain(key).steps().stream()
                          .allMatch(
                              step -> step.outcome() == Explanation.Outcome.REJECTED_BY_FILTER))
              .toArray(byte[][]::new);
      assertThat(rejected.length).isGreaterThan(MISSES * 9 / 10);

      long before = threads.getCurrentThreadAllocatedBytes();
      int found = 0;
      for (byte[] key : rejected) {
        found += store.get(key) == null ? 0 : 1;
      }
      long allocated = threads.getCurrentThreadAllocatedBytes() - before;

      assertThat(found).isZero();
      // One object for each get would be sixteen bytes or more.
      assertThat(allocated).isLessThan(rejected.length);
    }
  }
}
