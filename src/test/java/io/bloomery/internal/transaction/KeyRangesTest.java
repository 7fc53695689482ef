package io.bloomery.internal.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.internal.transaction.KeyRanges.Range;
import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyRangesTest {
  private static final int KEYS = 60;

  private final Random random = new Random(0);

  @Test
  void twoSetsOverlapAndContainEachOtherAsTheirKeysDo() {
    for (int round = 0; round < 5000; round++) {
      BitSet keys = new BitSet();
      BitSet otherKeys = new BitSet();
      KeyRanges ranges = randomRanges(keys);
      KeyRanges other = randomRanges(otherKeys);
      assertThat(ranges.overlaps(other)).isEqualTo(keys.intersects(otherKeys));
      assertThat(ranges.containsAll(other)).isEqualTo(otherKeys.stream().allMatch(keys::get));
      keys.or(otherKeys);
      long stretches = keys.stream().filter(key -> !keys.get(key + 1)).count();
      assertThat(ranges.plus(other).stream().count()).isEqualTo(stretches);
    }
  }

  private KeyRanges randomRanges(BitSet keys) {
    return new KeyRanges(
        IntStream.range(0, random.nextInt(12))
            .mapToObj(
                i -> {
                  int from = random.nextInt(KEYS);
                  int until = Math.min(KEYS, from + random.nextInt(1 << random.nextInt(5)));
                  keys.set(from, until);
                  return new Range(
                      new byte[] {(byte) from}, until == KEYS ? null : new byte[] {(byte) until});
                }));
  }
}
