package io.bloomery.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.entry.Entry;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExpiriesTest {
  private final Expiries expiries = new Expiries();
  private long bytes;

  private void add(int valueBytes, long expiresAt) {
    ByteWriter out = new ByteWriter(64);
    Entry.encode(out, new byte[4], 1, new byte[valueBytes], expiresAt);
    expiries.add(new Entry().decode(out.array(), 0, out.size()));
    bytes += out.size();
  }

  @Test
  void aRewriteWaitsForThreeFifthsOfTheBytes() {
    IntStream.range(0, 100).forEach(i -> add(50, 100 - i));

    assertThat(expiries.earliest()).isOne();
    assertThat(expiries.reclaimAt(bytes)).isEqualTo(60);
  }

  @Test
  void itDoesNotWaitForRowsThatLiveMuchLonger() {
    IntStream.range(0, 100).forEach(i -> add(50, i < 40 ? i : 1_000_000 + i));

    assertThat(expiries.reclaimAt(bytes)).isEqualTo(39);
  }

  @Test
  void oneLargeValueOutweighsManySmallOnes() {
    IntStream.range(0, 100).forEach(i -> add(1, 1000));
    add(100_000, 7);

    assertThat(expiries.reclaimAt(bytes)).isEqualTo(7);
  }

  @Test
  void aFifthOfATableIsWorthItOnceAllOfThatHasExpiredAndLessNeverIs() {
    IntStream.range(0, 100).forEach(i -> add(50, i));

    assertThat(expiries.reclaimAt(4 * bytes)).isEqualTo(99);
    assertThat(expiries.reclaimAt(6 * bytes)).isEqualTo(Entry.NEVER);
  }
}
