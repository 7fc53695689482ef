package io.bloomery.kafka;

import static io.bloomery.kafka.GoldenState.KEYS;
import static io.bloomery.kafka.GoldenState.SESSION_MILLIS;
import static io.bloomery.kafka.GoldenState.committedRows;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.kafka.GoldenState.Row;
import io.bloomery.options.KeyRange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.StoreSupplier;
import org.apache.kafka.streams.state.VersionedBytesStore;
import org.apache.kafka.streams.state.WindowStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Kafka state that format 2 was released with opens whole, as of its last commit. */
class GoldenStateTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "kafka-task, false, true",
    "kafka-task, false, false",
    "kafka-transaction, true, true",
    "kafka-transaction, true, false"
  })
  @SuppressWarnings("unchecked")
  void everyKindOfStoreHasItsRowsAndOffsets(
      String name, boolean isTransactional, boolean hasChangelog) throws IOException {
    RestartTest.copy(Path.of("../testdata/v2", name), folder);
    Task task = GoldenState.task(folder, isTransactional);
    task.hasChangelog = hasChangelog;
    for (StoreSupplier<?> supplier : GoldenState.suppliers()) {
      task.open(supplier).close(); // The second open finds what the first has upgraded.
      StateStore store = task.open(supplier);
      if (hasChangelog) {
        assertThat(task.offsetOf(store)).as(store.name()).isEqualTo(GoldenState.OFFSET);
      }
      assertThat(store.getPosition().getPartitionPositions("input"))
          .isEqualTo(Map.of(0, GoldenState.INPUT_OFFSET));
      if (store instanceof VersionedBytesStore versions) {
        checkVersions(versions);
      } else if (store instanceof WindowStore<?, ?> windows) {
        checkWindows((WindowStore<Bytes, byte[]>) windows);
      } else if (store instanceof SessionStore<?, ?> sessions) {
        checkSessions((SessionStore<Bytes, byte[]>) sessions);
      } else {
        checkLatest((KeyValueStore<Bytes, byte[]>) store);
      }
      store.close();
    }
  }

  @Test
  void theKilledTaskHasWritesToUndoInEveryStore() throws IOException {
    RestartTest.copy(Path.of("../testdata/v2/kafka-transaction"), folder);
    for (StoreSupplier<?> supplier : GoldenState.suppliers()) {
      try (Store store = Store.open(folder.resolve("bloomery/" + supplier.name() + "/store"));
          Cursor undo = store.scan(KeyRange.prefix(new byte[] {0x20}))) {
        assertThat(undo.next()).as(supplier.name()).isTrue();
      }
    }
  }

  private static void checkLatest(KeyValueStore<Bytes, byte[]> store) {
    List<Row> rows = committedRows();
    assertThat(Answers.rows(store.all(), any -> true))
        .isEqualTo(
            rows.subList(rows.size() - KEYS.size(), rows.size()).stream()
                .map(row -> row.key() + "=" + Answers.show(row.value()))
                .toList());
  }

  private static void checkWindows(WindowStore<Bytes, byte[]> store) {
    ToLongFunction<Windowed<Bytes>> start = key -> key.window().start();
    assertThat(shown(store.fetchAll(0, Long.MAX_VALUE), start))
        .containsExactlyInAnyOrderElementsOf(shown(committedRows()));
    for (Bytes key : KEYS) {
      assertThat(shown(store.fetch(key, key, 0, Long.MAX_VALUE), start))
          .isEqualTo(shown(rowsOf(key)));
    }
  }

  private static void checkSessions(SessionStore<Bytes, byte[]> store) {
    for (Bytes key : KEYS) {
      assertThat(shown(store.fetch(key), session -> session.window().start() + SESSION_MILLIS))
          .isEqualTo(shown(rowsOf(key)));
    }
    assertThat(shown(store.findSessions(0, Long.MAX_VALUE), key -> key.window().end()))
        .containsExactlyInAnyOrderElementsOf(shown(committedRows()));
  }

  private static void checkVersions(VersionedBytesStore store) {
    for (Row row : committedRows()) {
      assertThat(store.get(row.key(), row.time() + 1)).isEqualTo(withTime(row));
    }
    for (Bytes key : KEYS) {
      List<Row> rows = rowsOf(key);
      assertThat(store.get(key)).isEqualTo(withTime(rows.get(rows.size() - 1)));
      assertThat(store.get(key, rows.get(0).time() - 1)).isNull();
    }
  }

  private static byte[] withTime(Row row) {
    return ByteBuffer.allocate(Long.BYTES + row.value().length)
        .putLong(row.time())
        .put(row.value())
        .array();
  }

  private static List<Row> rowsOf(Bytes key) {
    return committedRows().stream().filter(row -> row.key().equals(key)).toList();
  }

  private static List<String> shown(List<Row> rows) {
    return rows.stream().map(row -> shown(row.key(), row.time(), row.value())).toList();
  }

  private static List<String> shown(
      KeyValueIterator<Windowed<Bytes>, byte[]> rows, ToLongFunction<Windowed<Bytes>> time) {
    List<String> shown = new ArrayList<>();
    try (rows) {
      rows.forEachRemaining(
          row -> shown.add(shown(row.key.key(), time.applyAsLong(row.key), row.value)));
    }
    return shown;
  }

  private static String shown(Bytes key, long time, byte[] value) {
    return key + "@" + time + "=" + Answers.show(value);
  }
}
