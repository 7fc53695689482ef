package io.bloomery.benchmarks.sections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Filter;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.benchmarks.yardstick.Yardstick;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VariantTest {
  private static final Rows ROWS = new Rows(KeyShape.RANDOM, 40_000);

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void ribbonWastesFewerReadsThanBloomInAboutTheSameMemory(EngineKind kind) {
    try (Engine bloom = open(kind, Filter.BLOOM, true);
        Engine ribbon = open(kind, Filter.RIBBON, true)) {
      Counting.checkFilterMemory(ribbon, ROWS, 10);
      assertThatThrownBy(() -> Counting.checkFilterMemory(ribbon, ROWS, 9))
          .hasMessageContaining("bits a key");
      assertThat(blocksAMiss(ribbon)).isLessThan(blocksAMiss(bloom) / 2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void ignoredFiltersSaveNoRead(EngineKind kind) {
    open(kind, Filter.BLOOM, true).close();
    try (Engine engine = open(kind, Filter.BLOOM, false)) {
      assertThat(blocksAMiss(engine)).isBetween(4.9, 5.1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void withNoCacheARowIsReadEveryTimeUnderEveryFilter(EngineKind kind) {
    for (Filter filter : Filter.values()) {
      try (Engine engine = open(kind, filter, true)) {
        Client client = new Client(engine, ROWS, 0);
        assertThat(Counting.blocksEach(engine, 10, () -> client.get(0)))
            .as(filter.name())
            .isGreaterThanOrEqualTo(1);
      }
    }
  }

  private Engine open(EngineKind kind, Filter filter, boolean useFilters) {
    Settings settings = new Variant(kind, filter).settings(0);
    return new Yardstick(
            new Stores(folder), kind, ROWS, useFilters ? settings : settings.ignoringFilters())
        .open();
  }

  private static double blocksAMiss(Engine engine) {
    return Counting.blocksEach(engine, 10_000, new Client(engine, ROWS, 0)::miss);
  }
}
