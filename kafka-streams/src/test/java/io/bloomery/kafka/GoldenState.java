package io.bloomery.kafka;

import static io.bloomery.kafka.Task.CHANGELOG;
import static io.bloomery.kafka.Task.bytes;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.internals.SessionWindow;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.DslSessionParams;
import org.apache.kafka.streams.state.DslWindowParams;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.StoreSupplier;
import org.apache.kafka.streams.state.VersionedBytesStore;
import org.apache.kafka.streams.state.WindowStore;

/**
 * The history behind the Kafka state in testdata/v2 and v3. Those files are never written again: a
 * new format version gets a new folder.
 *
 * <p>Each task has a store of every kind, whose times span two segments.
 */
final class GoldenState {
  static final long OFFSET = 7;
  static final long INPUT_OFFSET = 41;
  static final long SESSION_MILLIS = 5;

  /** They are the starts of each other, and have the bytes that a segment escapes. */
  static final List<Bytes> KEYS =
      List.of(
          Bytes.wrap(new byte[0]),
          Bytes.wrap(new byte[] {0, 1, 2}),
          Bytes.wrap(new byte[] {'a'}),
          Bytes.wrap(new byte[] {'a', 0}),
          Bytes.wrap(new byte[] {(byte) 0xFF}));

  private static final int COMMITTED_ROWS = 100;
  private static final long START = 1_800_000_000_000L;
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Duration HOUR = Duration.ofHours(1);

  /** How a task ran and ended. A killed one had writes that replace and add to those committed. */
  enum Ending {
    CLOSED("kafka-task"),
    KILLED_IN_A_TRANSACTION("kafka-transaction"),
    /** Since format 3. */
    KILLED_AT_LEAST_ONCE("kafka-at-least-once");

    final String folder;

    Ending(String folder) {
      this.folder = folder;
    }
  }

  /** One write. The keys take turns, twenty seconds apart. */
  record Row(int number) {
    Bytes key() {
      return KEYS.get(number % KEYS.size());
    }

    long time() {
      return START + 20_000L * number;
    }

    byte[] value() {
      return bytes("value " + number);
    }
  }

  private GoldenState() {}

  static List<Row> committedRows() {
    return IntStream.range(0, COMMITTED_ROWS).mapToObj(Row::new).toList();
  }

  static List<StoreSupplier<?>> suppliers() {
    List<StoreSupplier<?>> suppliers =
        new ArrayList<>(
            List.of(
                BloomeryStores.timestampedKeyValueStore("rows"),
                BloomeryStores.windowStore("windows", HOUR, MINUTE, false),
                BloomeryStores.windowStore("duplicates", HOUR, MINUTE, true),
                BloomeryStores.timestampedWindowStore("timestamped-windows", HOUR, MINUTE, false),
                windowsOnClose("windows-on-close", false),
                windowsOnClose("sliding-on-close", true),
                BloomeryStores.sessionStore("sessions", HOUR),
                sessionsOnClose("sessions-on-close"),
                BloomeryStores.versionedKeyValueStore("versions", HOUR)));
    if (KafkaVersion.storesKeepOffsets()) { // Headers came in the same version.
      suppliers.add(
          BloomeryStores.timestampedWindowStoreWithHeaders("header-windows", HOUR, MINUTE, false));
    }
    return suppliers;
  }

  @SuppressWarnings("deprecation") // The shortest constructor.
  private static StoreSupplier<?> windowsOnClose(String name, boolean isSliding) {
    return new BloomeryDslStoreSuppliers()
        .windowStore(
            new DslWindowParams(
                name, HOUR, MINUTE, false, EmitStrategy.onWindowClose(), isSliding, false));
  }

  @SuppressWarnings("deprecation") // The shortest constructor.
  private static StoreSupplier<?> sessionsOnClose(String name) {
    return new BloomeryDslStoreSuppliers()
        .sessionStore(new DslSessionParams(name, HOUR, EmitStrategy.onWindowClose()));
  }

  static Task task(Path folder, Ending ending) {
    return new Task(
        folder,
        "processing.guarantee",
        ending == Ending.KILLED_AT_LEAST_ONCE ? "at_least_once" : "exactly_once_v2",
        "enable.transactional.statestores",
        ending == Ending.KILLED_IN_A_TRANSACTION,
        "bloomery.memtable.bytes",
        8000);
  }

  /** Takes a scratch folder, and the folder that is to have the tasks. */
  public static void main(String[] arguments) throws IOException {
    for (Ending ending : Ending.values()) {
      write(Path.of(arguments[0], ending.folder), Path.of(arguments[1], ending.folder), ending);
    }
  }

  private static void write(Path scratch, Path target, Ending ending) throws IOException {
    Task task = task(scratch, ending);
    task.context.setRecordMetadata("input", 0, INPUT_OFFSET);
    List<StateStore> stores = suppliers().stream().<StateStore>map(task::open).toList();
    for (StateStore store : stores) {
      committedRows().forEach(row -> put(store, row, row.value()));
      store.commit(Map.of(CHANGELOG, OFFSET));
      if (ending != Ending.CLOSED) {
        for (int number = COMMITTED_ROWS - 10; number < COMMITTED_ROWS + 90; number++) {
          put(store, new Row(number), number % 7 == 0 ? null : bytes("aborted"));
        }
      } else {
        store.close();
      }
    }
    awaitBackgroundWork();
    RestartTest.copy(scratch, target);
    stores.forEach(StateStore::close);
  }

  /** The copy of an open store must be of one moment. */
  private static void awaitBackgroundWork() {
    LockSupport.parkNanos(Duration.ofSeconds(5).toNanos());
  }

  @SuppressWarnings("unchecked")
  static void put(StateStore store, Row row, byte[] value) {
    if (store instanceof VersionedBytesStore versions) {
      versions.put(row.key(), value, row.time());
    } else if (store instanceof WindowStore<?, ?> windows) {
      ((WindowStore<Bytes, byte[]>) windows).put(row.key(), value, row.time());
    } else if (store instanceof SessionStore<?, ?> sessions) {
      SessionWindow session = new SessionWindow(row.time() - SESSION_MILLIS, row.time());
      ((SessionStore<Bytes, byte[]>) sessions).put(new Windowed<>(row.key(), session), value);
    } else {
      ((KeyValueStore<Bytes, byte[]>) store).put(row.key(), value);
    }
  }
}
