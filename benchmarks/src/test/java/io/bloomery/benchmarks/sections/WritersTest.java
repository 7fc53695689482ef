package io.bloomery.benchmarks.sections;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Stores;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WritersTest {
  @Test
  void bothEnginesLoadThreeTimesFromOneThreadAndFromTwo(@TempDir Path folder) {
    Table table =
        Writers.run(new Plan(2500, true, List.of(), new Stores(folder), step -> {})).get(0);
    assertThat(table.cells())
        .extracting(cell -> cell.row() + ", " + cell.column() + ": " + cell.measure().samples())
        .containsExactly(
            "Bloomery, One thread: 3",
            "Bloomery, Two threads: 3",
            "RocksDB, One thread: 3",
            "RocksDB, Two threads: 3");
    assertThat(folder).isEmptyDirectory();
  }
}
