package io.bloomery.kafka;

import static io.bloomery.kafka.Answers.show;
import static io.bloomery.kafka.Task.CHANGELOG;
import static io.bloomery.kafka.Task.bytes;
import static io.bloomery.kafka.Task.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.options.KeyRange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.internals.SessionWindow;
import org.apache.kafka.streams.state.DslWindowParams;
import org.apache.kafka.streams.state.SessionBytesStoreSupplier;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.VersionedBytesStore;
import org.apache.kafka.streams.state.WindowBytesStoreSupplier;
import org.apache.kafka.streams.state.WindowStore;
import org.apache.kafka.streams.state.internals.OffsetCheckpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What window, session and versioned stores read, keep and write down. */
class SegmentedStoreTest {
  private static final long TODAY = 1_800_000_000_000L;
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Duration HOUR = Duration.ofHours(1);

  @TempDir Path folder;

  private static double blocks(Task task) {
    return task.metric("block-reads-total") + task.metric("block-cache-hits-total");
  }

  @SuppressWarnings("deprecation") // The shortest constructor.
  private static WindowBytesStoreSupplier emittingOnClose(boolean isSliding) {
    return new BloomeryDslStoreSuppliers()
        .windowStore(
            new DslWindowParams(
                "rows", HOUR, MINUTE, false, EmitStrategy.onWindowClose(), isSliding, false));
  }

  /** Keys of numbers are full of zeros, and Avro's start with them. */
  @ParameterizedTest
  @ValueSource(strings = {"text", "int", "long", "avro"})
  void aFetchOfAKeyWithNoWindowsIsAnsweredByTheFilters(String kind) {
    IntFunction<Bytes> keys =
        id ->
            Bytes.wrap(
                switch (kind) {
                  case "text" -> bytes("user" + id);
                  case "int" -> ByteBuffer.allocate(4).putInt(id).array();
                  case "long" -> ByteBuffer.allocate(8).putLong(65_536 + id).array();
                  default ->
                      ByteBuffer.allocate(9).put((byte) 0).putInt(1).put(bytes("" + id)).array();
                });
    Task task = new Task(folder, "bloomery.memtable.bytes", 50_000, "bloomery.prefix.length", 2);
    WindowStore<Bytes, byte[]> store =
        task.open(BloomeryStores.windowStore("rows", HOUR, MINUTE, true));
    for (int row = 0; row < 5000; row++) {
      store.put(keys.apply(2 * (row % 1000)), new byte[50], TODAY + 500L * row);
    }
    double before = blocks(task);
    for (int id = 0; id < 1000; id++) {
      assertThat(show(store.fetch(keys.apply(2 * id + 1), 0, Long.MAX_VALUE))).isEmpty();
    }
    double absent = blocks(task) - before;
    for (int id = 0; id < 1000; id++) {
      assertThat(Answers.rows(store.fetch(keys.apply(2 * id), 0, Long.MAX_VALUE), any -> true))
          .hasSize(5);
    }
    assertThat(absent).isLessThan(0.05 * (blocks(task) - before - absent));
    store.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void emitOnCloseReadsOnlyTheWindowsThatClosed(boolean isSliding) {
    Task task = new Task(folder, "bloomery.memtable.bytes", 200_000);
    WindowStore<Bytes, byte[]> store = task.open(emittingOnClose(isSliding));
    for (int row = 0; row < 10_000; row++) {
      store.put(key("user" + row), new byte[100], TODAY + 1000L * (row % 1000));
    }
    double before = blocks(task);
    assertThat(Answers.rows(store.fetchAll(TODAY + 6500, TODAY + 7500), any -> true)).hasSize(10);
    double closed = blocks(task) - before;
    assertThat(Answers.rows(store.all(), any -> true)).hasSize(10_000);
    assertThat(closed).isLessThan(0.2 * (blocks(task) - before - closed));
    store.close();
  }

  @Test
  void whatIsPastTheRetentionLeavesTheStoreAndIsCounted() {
    Task task = new Task(folder);
    WindowStore<Bytes, byte[]> store = task.open(emittingOnClose(true));
    for (int minute = 0; minute < 600; minute++) {
      store.put(key("a"), bytes("1"), TODAY + MINUTE.toMillis() * minute);
    }
    store.put(key("a"), bytes("late"), TODAY);
    assertThat(task.metric("dropped-records-total")).isEqualTo(1);
    store.commit(Map.of(CHANGELOG, 0L));
    store.close();

    // An hour, the rest of its oldest segment of half an hour, each twice, and the commit record.
    assertThat(stored("rows")).hasSize(2 * 90 + 1);
  }

  @Test
  void aChangedRetentionIsRestoredOrNamed() {
    Task task = new Task(folder);
    SessionStore<Bytes, byte[]> store = task.open(BloomeryStores.sessionStore("rows", HOUR));
    store.put(new Windowed<>(key("a"), new SessionWindow(1, 2)), bytes("1"));
    store.commit(Map.of(CHANGELOG, 0L));
    store.close();
    store = task.open(BloomeryStores.sessionStore("rows", HOUR));
    assertThat(store.fetchSession(key("a"), 1, 2)).isEqualTo(bytes("1"));
    store.close();

    SessionBytesStoreSupplier longer = BloomeryStores.sessionStore("rows", HOUR.multipliedBy(2));
    task.hasChangelog = false;
    assertThatThrownBy(() -> task.open(longer))
        .hasMessageContainingAll("1800000 ms", "3600000 ms", "no changelog");
    task.hasChangelog = true;
    store = task.open(longer);
    assertThat(store.committedOffset(CHANGELOG)).isNull();
    assertThat(show(store.fetch(key("a")))).isEmpty();
    store.close();
  }

  @Test
  void aStoreThatReplacesKafkasStartsAtTheBeginningAndSparesItsTask() throws IOException {
    Files.createDirectory(folder.resolve("rows"));
    SessionStore<Bytes, byte[]> store =
        new Task(folder).open(BloomeryStores.sessionStore("rows", HOUR));
    assertThat(store.committedOffset(CHANGELOG)).isEqualTo(OffsetCheckpoint.OFFSET_UNKNOWN);
    store.close();
  }

  @Test
  void wrongArgumentsAreNamed() {
    assertThatThrownBy(() -> BloomeryStores.windowStore("rows", MINUTE, HOUR, false))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("shorter retention");
    assertThatThrownBy(() -> BloomeryStores.sessionStore("rows", HOUR.negated()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("retentionPeriod");
    WindowStore<Bytes, byte[]> store = new Task(folder).open(emittingOnClose(false));
    byte[] longest = new byte[32_000];
    Arrays.fill(longest, (byte) 1);
    store.put(Bytes.wrap(longest), bytes("1"), TODAY);
    assertThat(store.fetch(Bytes.wrap(longest), TODAY)).isEqualTo(bytes("1"));
    assertThatThrownBy(() -> store.put(Bytes.wrap(new byte[32_001]), bytes("1"), TODAY))
        .isInstanceOf(ProcessorStateException.class)
        .hasMessageContaining("32000");
    store.close();
  }

  /** These bytes are in users' state directories, and the package internal.keys describes them. */
  @Test
  void theStoredBytesNeverChange() {
    Task task =
        new Task(
            folder,
            "processing.guarantee",
            "exactly_once_v2",
            "enable.transactional.statestores",
            true);
    Bytes key = Bytes.wrap(new byte[] {0, 'a', 1});
    WindowStore<Bytes, byte[]> windows = task.open(emittingOnClose(false));
    windows.put(key, bytes("w"), TODAY);
    windows.close();
    SessionStore<Bytes, byte[]> sessions = task.open(BloomeryStores.sessionStore("sessions", HOUR));
    sessions.put(new Windowed<>(key, new SessionWindow(TODAY, TODAY + 1)), bytes("s"));
    sessions.commit(Map.of());
    sessions.close();
    VersionedBytesStore versions =
        (VersionedBytesStore) task.open(BloomeryStores.versionedKeyValueStore("versions", HOUR));
    versions.put(key, bytes("v"), TODAY + 1);
    versions.put(key, null, TODAY);
    versions.commit(Map.of());
    versions.close();

    String time = "000001a3185c500";
    String segment = "13bd84c0";
    String start = segment + "020261020301" + time.substring(2);
    String window = start + "0" + "00000000";
    String byTime = "03" + time + "0" + "006101" + "00000000";
    String absent = "ffffffff";
    assertThat(stored("rows"))
        .containsExactly(
            record("PLAIN windows in segments of 1800000 ms and by time"),
            byTime + "=77",
            window + "=77",
            "210000000000000000=00000015" + window + absent + "00000010" + byTime + absent,
            "210000000000000001=");
    assertThat(stored("sessions"))
        .containsExactly(
            record("PLAIN sessions in segments of 1800000 ms"), start + "1" + time + "0=73");
    assertThat(stored("versions"))
        .containsExactly(
            record("versions in segments of 1800000 ms"),
            "01006101=" + time + "176",
            start + "1=fffffe5ce7a3afff");
  }

  private static String record(String format) {
    return "00=00000001" + "%04x".formatted(format.length()) + show(bytes(format)) + "00".repeat(9);
  }

  private List<String> stored(String name) {
    List<String> rows = new ArrayList<>();
    try (Store store = Store.open(folder.resolve("bloomery/" + name + "/store"));
        Cursor cursor = store.scan(KeyRange.all())) {
      while (cursor.next()) {
        rows.add(show(cursor.key()) + "=" + show(cursor.value()));
      }
    }
    return rows;
  }
}
