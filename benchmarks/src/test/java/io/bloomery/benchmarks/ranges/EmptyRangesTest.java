package io.bloomery.benchmarks.ranges;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Rounds;
import io.bloomery.benchmarks.yardstick.Stores;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmptyRangesTest {
  @TempDir Path folder;

  @Test
  void rocksDbsPrefixFilterServesADayAndNotAWeek() {
    Table blocks =
        new EmptyRanges(10_000, new Rounds(1, 1), Path.of("../testdata/words.txt"), step -> {})
            .run(List.of(RangeWorkload.values()), new Stores(folder))
            .get(0);

    assertThat(blocks.cells()).hasSize(4 * RangeWorkload.values().length);
    assertThat(figure(blocks, RangeWorkload.DAY, EmptyRanges.ROCKSDB)).isLessThan(50);
    assertThat(figure(blocks, RangeWorkload.WEEK, EmptyRanges.ROCKSDB)).isGreaterThan(200);
    assertThat(figure(blocks, RangeWorkload.WEEK, EmptyRanges.UNFILTERED)).isGreaterThan(900);
    assertThat(figure(blocks, RangeWorkload.WEEK, EmptyRanges.FILTERED)).isLessThan(50);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aWrongAnswerFailsItsCheck() {
    Ranges full = Ranges.around(List.of(new byte[] {1, 2}));
    full.askAll((from, until) -> true);
    assertThatThrownBy(() -> full.askAll((from, until) -> false))
        .isInstanceOf(IllegalStateException.class);
  }

  private static double figure(Table table, RangeWorkload workload, String column) {
    return table.get(workload.title, column).orElseThrow().median();
  }
}
