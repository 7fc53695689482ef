package io.bloomery.kafka;

import static io.bloomery.kafka.GoldenState.KEYS;
import static io.bloomery.kafka.GoldenState.SESSION_MILLIS;
import static io.bloomery.kafka.GoldenState.committedRows;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.kafka.GoldenState.Ending;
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
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Kafka state that formats 2 and 3 were released with opens whole, as of its last commit. */
class GoldenStateTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "v2, CLOSED, true",
    "v2, CLOSED, false",
    "v2, KILLED_IN_A_TRANSACTION, true",
    "v2, KILLED_IN_A_TRANSACTION, false",
    "v3, CLOSED, true",
    "v3, CLOSED, false",
    "v3, KILLED_IN_A_TRANSACTION, true",
    "v3, KILLED_IN_A_TRANSACTION, false",
    "v3, KILLED_AT_LEAST_ONCE, true"
  })
  @SuppressWarnings("unchecked")
  void everyKindOfStoreHasItsRowsAndOffsets(String version, Ending ending, boolean hasChangelog)
      throws IOException {
    RestartTest.copy(Path.of("../testdata", version, ending.folder), folder);
    Task task = GoldenState.task(folder, ending);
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

  @ParameterizedTest
  @CsvSource({
    "v2/kafka-transaction, 0x20",
    "v3/kafka-transaction, 0x21",
    "v3/kafka-at-least-once, 0x21"
  })
  void aKilledTaskHasWritesToUndoInEveryStore(String task, byte undoTag) throws IOException {
    RestartTest.copy(Path.of("../testdata", task), folder);
    for (StoreSupplier<?> supplier : GoldenState.suppliers()) {
      try (Store store = Store.open(folder.resolve("bloomery/" + supplier.name() + "/store"));
          Cursor undo = store.scan(KeyRange.prefix(new byte[] {undoTag}))) {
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
