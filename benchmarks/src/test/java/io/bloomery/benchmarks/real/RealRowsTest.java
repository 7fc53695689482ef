package io.bloomery.benchmarks.real;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.benchmarks.engine.Defaults;
import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.real.Source.Row;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Stores;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RealRowsTest {
  @TempDir Path folder;

  @Test
  void bothEnginesAreMeasuredAndBothCompress() {
    Table table =
        new RealRows(List.of(EngineKind.values()), true, new Stores(folder), step -> {})
            .run(List.of(Source.ORDERS))
            .get(0);
    assertThat(table.cells()).hasSize(10);
    for (EngineKind engine : EngineKind.values()) {
      assertThat(table.get("Space, bytes a row", engine.title()).orElseThrow().median())
          .isBetween(50.0, 140.0);
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void everyKindOfWrongAnswerFailsItsCheck() {
    List<Row> rows = Source.ORDERS.rows(1);
    Row row = rows.get(0);
    Questions questions = new Questions(rows);
    try (Engine engine = EngineKind.BLOOMERY.open(folder, Defaults.PLAIN)) {
      engine.put(row.key(), row.value());
      List.of(questions.hits(engine), questions.seeks(engine), questions.misses(engine))
          .forEach(Runnable::run);

      engine.put(row.key(), new byte[row.value().length]);
      byte[] nextMissing = Arrays.copyOf(row.key(), row.key().length + 2);
      nextMissing[nextMissing.length - 1] = 2;
      engine.put(nextMissing, row.value());
      for (Runnable question :
          List.of(questions.hits(engine), questions.seeks(engine), questions.misses(engine))) {
        assertThatThrownBy(question::run).isInstanceOf(IllegalStateException.class);
      }
    }
  }
}
