package io.bloomery.benchmarks.lived;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LivedTest {
  private static final Scale TINY =
      new Scale(2000, Duration.ZERO, Duration.ZERO, Duration.ofMinutes(1));
  private static final int ROWS = 1000;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aUseGivesBothEnginesTheSameFiguresAndLeavesNoStore(Use use) {
    Table table =
        new Bench(List.of(EngineKind.values()), TINY, new Stores(folder), step -> {})
            .run(List.of(use));
    assertThat(figures(table, EngineKind.BLOOMERY))
        .isNotEmpty()
        .doesNotHaveDuplicates()
        .isEqualTo(figures(table, EngineKind.ROCKSDB));
    assertThat(table.cells()).allMatch(cell -> Double.isFinite(cell.measure().median()));
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @EnumSource
  void theTablesOfFlushesAndOfCompactionsAreCounted(EngineKind kind) {
    try (ScratchStore store = new Opener(kind, new Stores(folder)).open()) {
      Engine engine = store.engine();
      Caller caller = new Caller(engine, Data.RANDOM);
      for (int copy = 0; copy < 2; copy++) {
        caller.load(ROWS);
        engine.flush();
      }
      engine.compact();
      long bytes = Data.RANDOM.bytes(ROWS);
      // Two flushes and a merge. The store may have merged once by itself, before it was asked to.
      assertThat(engine.tableBytesWritten()).isBetween(3 * bytes, 11 * bytes / 2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWrongAnswerThrows(EngineKind kind) {
    try (ScratchStore store = new Opener(kind, new Stores(folder)).open()) {
      Caller caller = new Caller(store.engine(), Data.RANDOM);
      caller.load(3);
      assertThatIllegalStateException().isThrownBy(() -> caller.expectAbsent(0));
      assertThatIllegalStateException().isThrownBy(() -> caller.expectPresent(3));
      assertThatIllegalStateException().isThrownBy(() -> caller.expectOnly(0, 2));
      assertThatIllegalStateException().isThrownBy(() -> caller.expectOnly(0, 4));
      store.engine().put(Data.RANDOM.key(1, new byte[Rows.KEY_BYTES]), new byte[Rows.VALUE_BYTES]);
      assertThatIllegalStateException().isThrownBy(() -> caller.expectPresent(1));
      assertThatIllegalStateException().isThrownBy(() -> caller.expectOnly(0, 3));
    }
  }

  private static List<String> figures(Table table, EngineKind engine) {
    return table.cells().stream()
        .filter(cell -> cell.column().equals(engine.title()))
        .map(Table.Cell::row)
        .toList();
  }
}
