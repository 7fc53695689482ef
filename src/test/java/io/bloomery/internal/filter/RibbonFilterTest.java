package io.bloomery.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.bloomery.rig.Fixtures;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RibbonFilterTest {
  private static RibbonFilter withColumns(RibbonFilter full, int columns) {
    return full.withWords((long) columns * full.columnWords(), full::column);
  }

  private static long passing(TableFilter filter, long[] hashes) {
    return Arrays.stream(hashes).filter(filter::mayContain).count();
  }

  private static long[] hashes(long seed, int count) {
    return new SplittableRandom(seed).longs(count).toArray();
  }

  @Test
  void buildsAtEverySizeAndHoldsEveryKey() {
    for (int keys = 0; keys <= 20_000; keys += Fixtures.LONG || keys < 1200 ? 1 : 97) {
      long[] added = hashes(keys, keys);
      assertThat(passing(RibbonBuilder.build(added, keys), added)).isEqualTo(keys);
    }
  }

  @Test
  void aSmallFilterHasOnlyAFewWordsToSpare() {
    for (int keys = 256; keys < 5000; keys += 29) {
      assertThat(RibbonBuilder.build(hashes(keys, keys), keys).columnWords())
          .as("%d keys", keys)
          .isLessThanOrEqualTo(keys / Long.SIZE + 5);
    }
  }

  @Test
  void repeatedHashesDoNoHarm() {
    for (int distinct : new int[] {1, 7, 300, 9000}) {
      long[] added = new SplittableRandom(1).longs(20_000, 0, distinct).toArray();
      assertThat(passing(RibbonBuilder.build(added, 1), added)).isEqualTo(added.length);
    }
  }

  @Test
  void eachColumnHalvesTheFalsePositives() {
    long[] added = hashes(1, 50_000);
    long[] missing = hashes(2, 500_000);
    RibbonFilter full = RibbonBuilder.build(added, 3);
    for (int columns = 0; columns <= RibbonFilter.STORED_COLUMNS; columns++) {
      RibbonFilter filter = withColumns(full, columns);
      double expected = Math.scalb((double) missing.length, -columns);

      assertThat(passing(filter, added)).isEqualTo(added.length);
      assertThat((double) passing(filter, missing))
          .as("%d columns", columns)
          .isCloseTo(expected, within(2 + 4 * Math.sqrt(expected)));
    }
  }

  @Test
  void staysWithinTwoPercentOfTheSpaceBoundFromTenThousandKeys() {
    IntStream sizes =
        IntStream.concat(IntStream.range(10_000, 10_300), IntStream.of(20_000, 65_000, 500_000));
    sizes.forEach(
        keys -> {
          RibbonFilter filter = withColumns(RibbonBuilder.build(hashes(keys, keys), keys), 10);
          assertThat(8.0 * filter.memoryBytes() / keys).as("%d keys", keys).isBetween(10.0, 10.2);
        });
  }

  @Test
  void theSameKeysGiveTheSameFilter() {
    RibbonFilter first = RibbonBuilder.build(hashes(1, 5000), 9);

    assertThat(RibbonBuilder.build(hashes(1, 5000), 9).column(19)).isEqualTo(first.column(19));
    assertThat(RibbonBuilder.build(hashes(1, 5000), 8).column(19)).isNotEqualTo(first.column(19));
  }

  @Test
  void theProbeThatIsShownAgreesWithTheAnswer() {
    long[] added = hashes(1, 3000);
    for (TableFilter filter :
        List.of(
            withColumns(RibbonBuilder.build(added, 1), 3),
            BlockedBloom.build(added, 4, 1),
            BlockedBloom.build(added, 20, 1))) {
      for (long hash : hashes(1, 9000)) {
        assertThat(filter.probe(hash).passes()).isEqualTo(filter.mayContain(hash));
      }
    }
  }

  @Test
  void anyNumberOfWordsKeepsEveryKeyWhetherItGrowsOrShrinks() {
    long[] added = hashes(1000, 1000);
    RibbonFilter full = RibbonBuilder.build(added, 3);
    RibbonFilter filter = withColumns(full, 0);
    for (int words :
        new Random(1).ints(200, full.columnWords(), 7 * full.columnWords()).toArray()) {
      IntFunction<long[]> stored =
          words > filter.loadedWords()
              ? full::column
              : column -> {
                throw new AssertionError("shrinking reads nothing");
              };
      filter = filter.withWords(words, stored);
      assertThat(filter.loadedWords()).isEqualTo(words);
      assertThat(LongStream.of(added).allMatch(filter::mayContain)).isTrue();
    }
  }
}
