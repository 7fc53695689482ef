package io.bloomery.benchmarks.real;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Rounds;
import io.bloomery.benchmarks.yardstick.Stores;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MapCostsTest {
  @Test
  void everyCaseGivesRightAnswersThroughAMapAndRaw(@TempDir Path folder) {
    Table table = new MapCosts(2000, new Rounds(1, 1), new Stores(folder), step -> {}).run();
    assertThat(table.cells()).hasSize((4 + 2) * 2);
    assertThat(table.get("Miss, Order keys", MapCosts.RAW).orElseThrow().median()).isPositive();
    assertThat(folder).isEmptyDirectory();
  }
}
