package io.bloomery.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.options.ReadMode;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.QuietLog;
import io.bloomery.rig.RealFiles;
import io.bloomery.rig.WorkSeen;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Replay one history with {@code -Dbloomery.seed=N}. */
@ExtendWith(QuietLog.class)
class SortedMapTest {
  private static final int SEEDS = 12;
  private static int deepestTree;
  private static long ribbonTables;
  private static long rangeRejections;
  private static long rowsReturned;
  private static long rowsGone;
  private static final WorkSeen WORK = new WorkSeen();

  static LongStream seeds() {
    Long seed = Long.getLong("bloomery.seed");
    int usual = OS.WINDOWS.isCurrentOs() ? 2 : SEEDS; // Wine takes minutes for each.
    return seed != null ? LongStream.of(seed) : LongStream.range(0, Fixtures.LONG ? 1000 : usual);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyViewMatchesASortedMap(long seed, @TempDir Path folder) {
    try (SortedMapRun run = new SortedMapRun(folder, seed, ReadMode.POSITIONAL, WORK)) {
      for (int step = 0; step < 2500; step++) {
        run.step();
      }
      deepestTree = Math.max(deepestTree, run.deepestTree());
      ribbonTables += run.ribbonTables();
      rangeRejections += run.rangeRejections();
      rowsReturned += run.time().rowsReturned();
      rowsGone += run.time().rowsGone();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DIRECT", "MAPPED"})
  void soDoesEveryOtherReadMode(ReadMode mode, @TempDir Path folder) {
    RealFiles.assumeSupported(mode);
    try (SortedMapRun run = new SortedMapRun(folder, mode.name().hashCode(), mode, WORK)) {
      for (int step = 0; step < (Fixtures.LONG ? 20_000 : 1000); step++) {
        run.step();
      }
    }
  }

  @AfterAll
  static void theHistoriesReachedDeepTreesEveryKindOfFilterAndEveryKindOfMerge() {
    System.out.println("sorted map, under snapshots: " + WORK);
    System.out.printf("after jumps back: %,d rows returned, %,d gone%n", rowsReturned, rowsGone);
    System.out.printf("range filters rejected %,d ranges%n", rangeRejections);
    if (seeds().count() >= SEEDS) {
      assertThat(deepestTree).isGreaterThanOrEqualTo(10);
      assertThat(ribbonTables).isPositive();
      assertThat(rangeRejections).as("ranges that a range filter rejected").isGreaterThan(1000);
      assertThat(rowsReturned).as("rows that were back after a jump of the clock").isPositive();
      assertThat(rowsGone).as("rows that had been removed by then").isPositive();
      assertThat(WORK.kinds()).containsAll(WorkSeen.EVERY_KIND);
    }
  }
}
