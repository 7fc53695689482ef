package io.bloomery.cli.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RepeatedKeysTest {
  private static RepeatedKeys of(int rows, IntUnaryOperator keyOf) {
    RepeatedKeys repeats = new RepeatedKeys();
    IntStream.range(0, rows)
        .forEach(row -> repeats.add(ByteBuffer.allocate(4).putInt(keyOf.applyAsInt(row)).array()));
    return repeats;
  }

  @Test
  void halfAMillionKeysAreCountedExactly() {
    RepeatedKeys repeats = of(500_007, row -> row % 500_000);
    assertThat(repeats.isEstimate()).isFalse();
    assertThat(repeats.count()).isEqualTo(7);
  }

  @Test
  void aLargeFileWithNoRepeatsIsNeverSaidToHaveSome() {
    RepeatedKeys repeats = of(3_000_000, row -> row);
    assertThat(repeats.isEstimate()).isTrue();
    assertThat(repeats.count()).isZero();
  }

  @Test
  void fewRepeatsAndOneEndlessKeyAreBothEstimated() {
    assertThat(of(3_010_000, row -> row % 3_000_000).count()).isBetween(9_000L, 11_000L);
    assertThat(of(4_000_000, row -> Math.min(row, 3_000_000)).count())
        .isBetween(980_000L, 1_020_000L);
  }
}
