package io.bloomery.benchmarks.everyday;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.benchmarks.engine.Peer;
import io.bloomery.benchmarks.engine.PeerKind;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.KeyOrder;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rounds;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EverydayTest {
  private static final Rows ROWS = new Rows(KeyShape.RANDOM, 2000);
  private static final List<PeerKind> ALL = List.of(PeerKind.values());

  @TempDir Path folder;
  private final List<String> steps = new ArrayList<>();

  @Test
  void eachCaseHasAFigureForEveryStoreWithALikeCall() {
    Table times = Everyday.run(setting(ROWS), ALL, List.of(Question.values()));
    for (String row : List.of("Miss", "Hit", "Seek and 20 rows")) {
      assertThat(columns(times, row)).containsExactly("Bloomery", "RocksDB", "LMDB", "MVStore");
    }
    for (String row :
        List.of(
            "Miss in a batch of 100",
            "The same, RocksDB's iterator kept",
            "Synced put from 16 threads",
            "Hit from two threads",
            "Sorted runs (a count)")) {
      assertThat(columns(times, row)).containsExactly("Bloomery", "RocksDB");
    }
    assertThat(columns(times, "Hit, mapped")).containsExactly("Bloomery", "LMDB");
    assertThat(columns(times, "Load in key order, a row")).containsExactly("MVStore");
    assertThat(times.cells())
        .filteredOn(cell -> cell.row().equals("Load until idle, a row"))
        .extracting(cell -> cell.measure().samples())
        .containsExactly(3, 3, 1);
  }

  @Test
  void aKeptStoreIsReusedUntilItIsDiscarded() {
    List<PeerKind> ours = List.of(PeerKind.BLOOMERY);
    Everyday.run(setting(ROWS), ours, List.of(Question.MISS));
    Everyday.run(setting(ROWS), ours, List.of(Question.HIT));
    Everyday.discardStores(setting(ROWS), ours);
    Everyday.run(setting(ROWS), ours, List.of(Question.HIT));
    assertThat(steps).containsExactly("loading Bloomery", "miss", "hit", "loading Bloomery", "hit");
  }

  @ParameterizedTest
  @EnumSource
  void aSeekThatSkipsARowIsNoticed(PeerKind kind) {
    Rows rows = new Rows(KeyShape.RANDOM, KeyOrder.ROWS_PER_SEEK);
    KeyOrder order = new KeyOrder(rows);
    long skipped = order.rowAt(7);
    try (Peer store = kind.open(folder, setting(rows).peerSettings())) {
      Client client = new Client(store, rows, 0);
      client.put(0, skipped);
      client.put(skipped + 1, rows.count());
      store.settle();
      assertThatThrownBy(order.seeks(store::seek)::run).hasMessageEndingWith("row " + skipped);
      assertThatThrownBy(order.seeks(store::seekWithKeptIterator)::run)
          .hasMessageEndingWith("row " + skipped);

      client.put(skipped, skipped + 1);
      store.settle();
      assertThatCode(order.seeks(store::seekWithKeptIterator)::run).doesNotThrowAnyException();
    }
  }

  private Setting setting(Rows rows) {
    return new Setting(rows, 1 << 20, new Rounds(1, 1), new Stores(folder), steps::add);
  }

  private static List<String> columns(Table table, String row) {
    return table.cells().stream()
        .filter(cell -> cell.row().equals(row))
        .map(Table.Cell::column)
        .toList();
  }
}
