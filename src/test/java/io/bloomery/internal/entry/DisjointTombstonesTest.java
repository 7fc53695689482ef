package io.bloomery.internal.entry;

import static io.bloomery.rig.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DisjointTombstonesTest {
  private static final int KEYS = 40;

  @Test
  void anySpansHideWhatTheNewestOverEachKeyHidesAndStillDoAfterACut() {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 500; trial++) {
      List<RangeTombstone> spans = new ArrayList<>();
      long[] newest = new long[KEYS];
      for (int count = random.nextInt(12); count > 0; count--) {
        int start = random.nextInt(KEYS - 1);
        int end = random.nextInt(start + 1, KEYS);
        long sequence = random.nextInt(1, 20);
        spans.add(new RangeTombstone(key(start), key(end), sequence));
        IntStream.range(start, end).forEach(key -> newest[key] = Math.max(newest[key], sequence));
      }
      RangeDeletions whole = RangeDeletions.of(spans, span -> 0);
      int cut = random.nextInt(KEYS);
      for (int key = 0; key < KEYS; key++) {
        assertThat(sequenceOver(whole, key)).isEqualTo(newest[key]);
        assertThat(sequenceOver(whole.within(key(0), key(cut)), key))
            .isEqualTo(key < cut ? newest[key] : 0);
        assertThat(sequenceOver(whole.within(key(cut), null), key))
            .isEqualTo(key < cut ? 0 : newest[key]);
        assertThat(whole.coversAll(key(Math.min(key, cut)), key(cut), Entry.NEWEST))
            .isEqualTo(
                IntStream.rangeClosed(Math.min(key, cut), cut).allMatch(at -> newest[at] > 0));
      }
    }
  }

  private static long sequenceOver(Deletions deletions, int key) {
    RangeTombstone span = deletions.covering(key(key), Entry.NEWEST);
    return span == null ? 0 : span.sequence();
  }
}
