package io.bloomery.benchmarks.yardstick;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Filter;
import io.bloomery.benchmarks.engine.Scan;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.error.StoreLockedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class YardstickTest {
  private static final int ROWS = 5000;
  private static final Rows RANDOM = new Rows(KeyShape.RANDOM, ROWS);
  private static final Settings CACHED = Settings.forFixedTree(Filter.BLOOM, 10, 64 << 20);

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void bothEnginesBuildTheSameTreeAndGiveTheSameAnswers(KeyShape shape) {
    Rows rows = new Rows(shape, ROWS);
    List<byte[]> keys = new ArrayList<>();
    for (int row = 0; row < 2 * ROWS; row++) {
      keys.add(rows.key(row, new byte[Rows.KEY_BYTES]));
    }
    try (Engine bloomery = yardstick(EngineKind.BLOOMERY, rows, CACHED).open();
        Engine rocks = yardstick(EngineKind.ROCKSDB, rows, CACHED).open()) {
      assertThat(bloomery.runEntries()).containsExactly(4400L, 440L, 80L, 40L, 40L);
      assertThat(rocks.runEntries()).isEqualTo(bloomery.runEntries());
      assertThat(bloomery.getAll(keys).toArray()).isEqualTo(rocks.getAll(keys).toArray());
      assertThat(keys.stream().filter(bloomery::contains).toList())
          .isEqualTo(keys.subList(0, ROWS));
      assertThat(keys.stream().filter(rocks::contains).toList()).isEqualTo(keys.subList(0, ROWS));
      assertThat(scanned(bloomery)).hasSize(ROWS).isEqualTo(scanned(rocks));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWarmCacheServesEveryRow(EngineKind kind) {
    try (Engine engine = yardstick(kind, RANDOM, CACHED).open()) {
      Client client = new Client(engine, RANDOM, 0);
      long blocks = engine.blocksReadBy(() -> LongStream.range(0, ROWS).forEach(client::get));
      // Warming may pass over the short last block of a table.
      assertThat(blocks).isLessThanOrEqualTo(Yardstick.RUNS);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aMissReadsABlockOfEachRunUnlessFiltersAreOn(EngineKind kind) {
    assertThat(blocksAMiss(kind, Filter.NONE)).isBetween(4.5, 5.1);
    assertThat(blocksAMiss(kind, Filter.BLOOM)).isBetween(0.005, 0.08);
  }

  @ParameterizedTest
  @EnumSource
  void aKeptStoreIsReusedUntilItIsDamaged(EngineKind kind) throws IOException {
    Yardstick yardstick = yardstick(kind, RANDOM, CACHED);
    yardstick.buildIfMissing();
    Path table = largestFile(yardstick.directory());
    var written = Files.getLastModifiedTime(table);
    try (Engine engine = yardstick.open()) {
      assertThatThrownBy(yardstick::open).isInstanceOf(StoreLockedException.class);
      CheckedScan.checkAll(engine, RANDOM);
    }
    assertThat(Files.getLastModifiedTime(table)).isEqualTo(written);

    byte[] bytes = Files.readAllBytes(table);
    bytes[bytes.length / 2] ^= 1;
    Files.write(table, bytes);
    try (Engine engine = yardstick.open()) {
      CheckedScan.checkAll(engine, RANDOM);
    }
  }

  @ParameterizedTest
  @EnumSource
  void wrongAnswersAreNoticed(EngineKind kind) {
    Rows rows = new Rows(KeyShape.PREFIXED, 10);
    try (Engine engine = kind.open(folder, Settings.forPuts(Filter.BLOOM, 10, 0))) {
      Client client = new Client(engine, rows, 0);
      client.put(0, 9);
      assertThatThrownBy(() -> client.get(9)).hasMessageContaining("row 9 is missing");
      assertThatThrownBy(() -> CheckedScan.checkAll(engine, rows))
          .hasMessageContaining("9 rows of 10");

      for (int offset = 0; offset < Rows.VALUE_BYTES; offset++) {
        byte[] value = rows.value(9, new byte[Rows.VALUE_BYTES]);
        value[offset] ^= 1;
        engine.put(rows.key(9, new byte[Rows.KEY_BYTES]), value);
        assertThatThrownBy(() -> client.get(9)).hasMessageContaining("wrong value");
      }
      assertThatThrownBy(() -> CheckedScan.checkAll(engine, rows))
          .hasMessageContaining("wrong row");

      client.put(Client.DRAWS_PER_CLIENT, Client.DRAWS_PER_CLIENT + 2);
      assertThatThrownBy(client::miss).hasMessageContaining("never stored");
      assertThatThrownBy(client::missBatch).hasMessageContaining("never stored");
    }
  }

  private Yardstick yardstick(EngineKind kind, Rows rows, Settings settings) {
    return new Yardstick(new Stores(folder), kind, rows, settings);
  }

  private double blocksAMiss(EngineKind kind, Filter filter) {
    try (Engine engine = yardstick(kind, RANDOM, Settings.forFixedTree(filter, 10, 0)).open()) {
      Client client = new Client(engine, RANDOM, 0);
      return engine.blocksReadBy(() -> IntStream.range(0, 2000).forEach(i -> client.miss()))
          / 2000.0;
    }
  }

  private static List<String> scanned(Engine engine) {
    HexFormat hex = HexFormat.of();
    List<String> rows = new ArrayList<>();
    try (Scan scan = engine.scan()) {
      while (scan.next()) {
        rows.add(
            hex.formatHex(scan.key(new byte[Rows.KEY_BYTES]))
                + hex.formatHex(scan.value(new byte[Rows.VALUE_BYTES])));
      }
    }
    return rows;
  }

  private static Path largestFile(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.max(Comparator.comparingLong(file -> file.toFile().length())).orElseThrow();
    }
  }
}
