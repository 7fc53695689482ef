package io.bloomery.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.bloomery.rig.Fixtures;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BlockedBloomTest {
  private static final int PROBES = 1_000_000;

  enum KeyShape {
    RANDOM,
    COUNTER,
    LONG_SHARED_PREFIX;

    long hash(int number) {
      return KeyHash.of(
          switch (this) {
            case RANDOM -> Fixtures.noise(number, 16);
            case COUNTER -> ByteBuffer.allocate(4).putInt(number).array();
            case LONG_SHARED_PREFIX -> ByteBuffer.allocate(200).putInt(196, number).array();
          });
    }

    long[] hashes(int from, int count) {
      return IntStream.range(from, from + count).mapToLong(this::hash).toArray();
    }
  }

  private static long passing(TableFilter filter, long[] hashes) {
    return Arrays.stream(hashes).filter(filter::mayContain).count();
  }

  @ParameterizedTest
  @EnumSource
  void tenBitsAKeyLetAboutOnePercentThrough(KeyShape shape) {
    long[] added = shape.hashes(0, 130_000);
    BlockedBloom filter = BlockedBloom.build(added, 10, 1);

    assertThat(passing(filter, added)).isEqualTo(added.length);
    assertThat(8.0 * filter.memoryBytes() / added.length).isBetween(10.0, 10.01);
    assertThat(passing(filter, shape.hashes(added.length, PROBES))).isBetween(8_500L, 10_500L);
  }

  @ParameterizedTest
  @EnumSource
  void moreBitsKeepHelpingAsTheFormulaSays(KeyShape shape) {
    long[] added = shape.hashes(0, 100_000);
    long[] missing = shape.hashes(added.length, 2 * PROBES);
    for (int bits = 4; bits <= 32; bits += 4) {
      BlockedBloom filter = BlockedBloom.build(added, bits, bits);
      double expected = filter.falsePositiveRate() * missing.length;

      assertThat(passing(filter, added)).isEqualTo(added.length);
      assertThat(filter.falsePositiveRate()).isCloseTo(BloomMath.rate(bits), withinPercentage(25));
      assertThat((double) passing(filter, missing))
          .as("%d bits a key", bits)
          .isCloseTo(expected, within(3 + 4 * Math.sqrt(expected)));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 0.03, 0.01, 0.001, 0.0001})
  void meetsTheRateAskedForWithoutWastingMemory(double rate) {
    long[] missing = new SplittableRandom(1).longs(4 * PROBES).toArray();
    for (int keys : new int[] {30, 1000, 100_000}) {
      BlockedBloom filter = BlockedBloom.buildForRate(KeyShape.COUNTER.hashes(0, keys), rate, 7);
      double measured = (double) passing(filter, missing) / missing.length;

      assertThat(measured).as("%d keys", keys).isBetween(keys < 100_000 ? 0 : rate / 2, rate);
    }
  }

  @Test
  void buildsAtEverySmallSizeAndFromRepeatedHashes() {
    for (int keys = 0; keys <= 600; keys++) {
      long[] added = new SplittableRandom(keys).longs(keys, 0, 400).toArray();
      for (double bits : new double[] {0.01, 10, 100}) {
        assertThat(passing(BlockedBloom.build(added, bits, keys), added)).isEqualTo(keys);
      }
    }
  }
}
