package io.bloomery.benchmarks.lived;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Filter;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.engine.Upkeep;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Stores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LivedTest {
  private static final Scale TINY =
      new Scale(2000, Duration.ZERO, Duration.ZERO, Duration.ofMinutes(1), Duration.ZERO);
  private static final int ROWS = 1000;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aUseGivesBothEnginesTheSameFiguresAndLeavesNoStore(Use use) {
    Table table =
        new Bench(List.of(EngineKind.values()), TINY, new Stores(folder), step -> {}).run(use);
    assertThat(figures(table, EngineKind.BLOOMERY))
        .isNotEmpty()
        .doesNotHaveDuplicates()
        .isEqualTo(figures(table, EngineKind.ROCKSDB));
    assertThat(table.cells()).allMatch(cell -> Double.isFinite(cell.measure().median()));
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @EnumSource
  void flushesCompactionsAndCachedBlocksAreCounted(EngineKind kind) {
    try (ScratchStore store = new Opener(kind, new Stores(folder)).open()) {
      Engine engine = store.engine();
      Caller caller = new Caller(engine, Data.RANDOM);
      for (int copy = 0; copy < 2; copy++) {
        caller.load(ROWS);
        engine.flush();
      }
      engine.compact();
      long bytes = Data.RANDOM.bytes(ROWS);
      Upkeep upkeep = engine.upkeep();
      assertThat(upkeep.flushBytes()).isBetween(2 * bytes, 3 * bytes);
      // The store may have merged the two copies by itself, before it was asked to.
      assertThat(upkeep.compactionBytes()).isBetween(bytes, 5 * bytes / 2);
      assertThat(engine.tables()).isOne();
      assertThat(engine.filterBytes()).isPositive();
      caller.expectPresent(0);
      assertThat(engine.blocksNeededBy(() -> caller.expectPresent(0)))
          .isEqualTo(new Engine.Blocks(0, 1));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRangeDeletionIsOneSmallWriteAndLeavesTheTablesAlone(EngineKind kind) {
    try (ScratchStore store =
        new Opener(kind, new Stores(folder)).open(Settings.forFixedTree(Filter.BLOOM, 10, 0))) {
      Engine engine = store.engine();
      Caller caller = new Caller(engine, Data.ASCENDING);
      caller.load(ROWS);
      engine.flush();
      long logged = engine.logBytes();
      assertThat(logged).isGreaterThan(Data.ASCENDING.bytes(ROWS));

      caller.deleteRange(0, ROWS - 1);

      assertThat(engine.logBytes() - logged).isBetween(32L, 100L);
      assertThat(engine.tableBytes()).isEqualTo(engine.upkeep().flushBytes());
      caller.expectOnly(ROWS - 1, ROWS);
      caller.expectNone(0, ROWS - 1);
      assertThatIllegalStateException().isThrownBy(() -> caller.expectNone(0, ROWS));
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
      caller.put(1, 2);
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
