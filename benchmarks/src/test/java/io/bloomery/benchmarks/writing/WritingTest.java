package io.bloomery.benchmarks.writing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.benchmarks.engine.Defaults;
import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Stores;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class WritingTest {
  @TempDir Path folder;

  @Test
  @EnabledOnOs(OS.LINUX)
  void everyUseRunsOnBothEnginesAndWritesAtLeastItsLogAndItsTables() {
    List<Table> tables =
        new Writing(List.of(EngineKind.values()), 2000, 1, new Stores(folder), step -> {})
            .run(List.of(Use.values()));
    assertThat(tables).extracting(table -> table.cells().size()).containsExactly(16, 16, 12);
    for (EngineKind engine : EngineKind.values()) {
      assertThat(tables.get(1).get("Load", engine.title()).orElseThrow().median())
          .isGreaterThan(2 * 2000 * 116 / 1e6);
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aMissingRowAndAnOldValueFailTheCheck() {
    try (Engine engine = EngineKind.BLOOMERY.open(folder, Defaults.PLAIN)) {
      RowKind urls = Use.URLS.kind;
      Writer writer = new Writer(engine, urls, 2);
      writer.put(0);
      assertThatThrownBy(writer::checkAll).hasMessageContaining("where a scan ended");
      writer.put(1);
      writer.update();
      writer.checkAll();
      assertThatThrownBy(new Writer(engine, urls, 2)::checkAll).hasMessageContaining("wrong value");
    }
  }
}
