package io.bloomery.kafka;

import static io.bloomery.kafka.Answers.show;
import static io.bloomery.kafka.Task.bytes;
import static io.bloomery.kafka.Task.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;
import org.apache.kafka.streams.state.DslSessionParams;
import org.apache.kafka.streams.state.DslStoreSuppliers;
import org.apache.kafka.streams.state.DslWindowParams;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.StoreSupplier;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.VersionedBytesStore;
import org.apache.kafka.streams.state.WindowStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A store moves from RocksDB and back. It has the latest rows, is restored, or does not start. */
class MoveTest {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final StoreSupplier<KeyValueStore<Bytes, byte[]>> KAFKAS =
      Stores.persistentKeyValueStore("rows");

  @TempDir Path folder;

  private Task withoutChangelog() {
    Task task = new Task(folder);
    task.hasChangelog = false;
    return task;
  }

  /** Returns Kafka's supplier and ours. */
  @SuppressWarnings("deprecation") // The one constructor that every version has.
  private static List<StoreSupplier<?>> suppliers(String kind) {
    List<DslStoreSuppliers> engines =
        List.of(BuiltInDslStoreSuppliers.ROCKS_DB, new BloomeryDslStoreSuppliers());
    EmitStrategy onClose = EmitStrategy.onWindowClose();
    return switch (kind) {
      case "key-value" -> List.of(KAFKAS, BloomeryStores.keyValueStore("rows"));
      case "timestamped" ->
          List.of(
              Stores.persistentTimestampedKeyValueStore("rows"),
              BloomeryStores.timestampedKeyValueStore("rows"));
      case "windows" ->
          List.of(
              Stores.persistentWindowStore("rows", HOUR, HOUR, true),
              BloomeryStores.windowStore("rows", HOUR, HOUR, true));
      case "sessions" ->
          List.of(
              Stores.persistentSessionStore("rows", HOUR),
              BloomeryStores.sessionStore("rows", HOUR));
      case "windows on close" ->
          engines.stream()
              .<StoreSupplier<?>>map(
                  engine ->
                      engine.windowStore(
                          new DslWindowParams("rows", HOUR, HOUR, false, onClose, false, true)))
              .toList();
      default ->
          engines.stream()
              .<StoreSupplier<?>>map(
                  engine -> engine.sessionStore(new DslSessionParams("rows", HOUR, onClose)))
              .toList();
    };
  }

  /** Opens a store, adds a row, commits, and returns all its rows. */
  private static String run(Task task, StoreSupplier<?> supplier, int number) throws IOException {
    StateStore store = task.open(supplier);
    GoldenState.Row row = new GoldenState.Row(number);
    GoldenState.put(store, row, row.value());
    task.commit(store, number);
    String rows =
        show(
            store instanceof WindowStore<?, ?> windows
                ? windows.all()
                : store instanceof SessionStore<?, ?> sessions
                    ? sessions.fetch(null, null)
                    : ((KeyValueStore<?, ?>) store).all());
    store.close();
    return rows;
  }

  private static String value(int number) {
    return show(new GoldenState.Row(number).value());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "key-value",
        "timestamped",
        "windows",
        "sessions",
        "windows on close",
        "sessions on close"
      })
  void withNoChangelogTheRowsAreCopiedAndTheWayBackIsRefused(String kind, @TempDir Path back)
      throws IOException {
    StoreSupplier<?> kafkas = suppliers(kind).get(0);
    StoreSupplier<?> ours = suppliers(kind).get(1);
    run(withoutChangelog(), kafkas, 1);
    assertThat(run(withoutChangelog(), ours, 2)).contains(value(1), value(2));

    // A store that has failed keeps its files open, so that start gets a copy.
    RestartTest.copy(folder, back);
    assertThatThrownBy(() -> new Task(back).open(kafkas))
        .hasStackTraceContaining("Bloomery has the rows of store rows, which has no changelog");
    Task again = new Task(back);
    again.hasChangelog = false;
    assertThat(run(again, ours, 3)).contains(value(1), value(2), value(3));
    assertThat(RestartTest.files(back.resolve("bloomery/rows/replaced"), ".sst")).isNotEmpty();
  }

  @Test
  void theCopyHasThePositionOfTheRows() throws IOException {
    Task task = withoutChangelog();
    task.context.setRecordMetadata("input", 0, 41);
    run(task, KAFKAS, 1);
    KeyValueStore<Bytes, byte[]> store = withoutChangelog().open();
    assertThat(store.getPosition().getPartitionPositions("input")).isEqualTo(Map.of(0, 41L));
    store.close();
  }

  @Test
  void aCopyThatIsCutShortStartsAgain() throws IOException {
    run(withoutChangelog(), KAFKAS, 1);
    Task elsewhere = new Task(folder.resolve("elsewhere"));
    run(elsewhere, BloomeryStores.keyValueStore("rows"), 0);
    RestartTest.copy(
        folder.resolve("elsewhere/bloomery/rows/store"), folder.resolve("bloomery/rows/store"));
    Files.createFile(folder.resolve("bloomery/rows/MOVING"));

    assertThat(run(withoutChangelog(), BloomeryStores.keyValueStore("rows"), 2))
        .contains(value(1))
        .doesNotContain(value(0));
  }

  @Test
  void whereBothHaveRowsTheStartSaysHowToChoose() throws IOException {
    StoreSupplier<?> ours = BloomeryStores.keyValueStore("rows");
    run(withoutChangelog(), ours, 1);
    Files.delete(folder.resolve("rows.position"));
    run(withoutChangelog(), KAFKAS, 2);

    assertThatThrownBy(withoutChangelog()::open)
        .isInstanceOf(ProcessorStateException.class)
        .hasMessageContainingAll(
            "to keep these delete " + folder.resolve("rocksdb/rows"),
            "to keep RocksDB's delete " + folder.resolve("bloomery/rows"));
    Utils.delete(folder.resolve("bloomery/rows").toFile());
    assertThat(run(withoutChangelog(), ours, 3)).contains(value(2)).doesNotContain(value(1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rocksdb", "bloomery"})
  void windowsInAFolderThatOtherStoresShareAreRefused(String name) throws IOException {
    run(withoutChangelog(), Stores.persistentWindowStore(name, HOUR, HOUR, false), 1);
    assertThatThrownBy(
            () -> withoutChangelog().open(BloomeryStores.windowStore(name, HOUR, HOUR, false)))
        .hasMessageContaining("keep it on RocksDB");
  }

  @Test
  void versionsWithNoChangelogAreRefusedAndKept() throws IOException {
    StoreSupplier<?> kafkas = Stores.persistentVersionedKeyValueStore("rows", HOUR);
    Task task = withoutChangelog();
    VersionedBytesStore store = (VersionedBytesStore) task.open(kafkas);
    store.put(key("a"), bytes("1"), 0);
    task.commit(store, 0);
    store.close();

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(
              () -> withoutChangelog().open(BloomeryStores.versionedKeyValueStore("rows", HOUR)))
          .isInstanceOf(ProcessorStateException.class)
          .hasMessageContainingAll("no changelog", "keep this store on RocksDB");
    }
    store = (VersionedBytesStore) withoutChangelog().open(kafkas);
    assertThat(store.get(key("a"))).endsWith(bytes("1"));
    store.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"key-value", "windows", "sessions"})
  void withAChangelogEachMoveStartsEmptyAtTheBeginning(String kind) throws IOException {
    for (int move = 1; move < 5; move++) {
      StoreSupplier<?> supplier = suppliers(kind).get((move + 1) % 2);
      Task task = new Task(folder);
      StateStore store = task.open(supplier);
      assertThat(task.offsetOf(store)).as("move %d", move).isEqualTo(-1);
      store.close();
      assertThat(run(new Task(folder), supplier, move))
          .doesNotContain(value(move - 1), value(move - 2));
    }
  }

  @Test
  void afterACrashAtAnyStepRocksDbStartsAtTheBeginningOrNotAtAll(@TempDir Path crashes)
      throws IOException {
    run(new Task(folder), KAFKAS, 1);
    Task task = new Task(folder);
    KeyValueStore<Bytes, byte[]> store = task.open();
    RestartTest.copy(folder, crashes.resolve("opened"));
    store.put(key("a"), bytes("1"));
    RestartTest.copy(folder, crashes.resolve("written"));
    task.commit(store, 7);
    RestartTest.copy(folder, crashes.resolve("committed"));
    store.put(key("b"), bytes("2"));
    RestartTest.copy(folder, crashes.resolve("written again"));
    store.close();

    for (String step : List.of("opened", "written", "committed", "written again")) {
      Task back = new Task(crashes.resolve(step));
      if (KafkaVersion.storesKeepOffsets() || step.startsWith("written")) {
        KeyValueStore<Bytes, byte[]> kafkas = back.open(KAFKAS);
        assertThat(back.offsetOf(kafkas)).as(step).isEqualTo(-1);
        assertThat(show(kafkas.all())).isEmpty();
        kafkas.close();
      } else {
        assertThatThrownBy(() -> back.open(KAFKAS)).hasStackTraceContaining("cleanUp()");
      }
    }
  }

  @Test
  void oldRocksDbRowsDoNotComeBackWhenTheChangelogIsTurnedOff() throws IOException {
    StoreSupplier<?> ours = BloomeryStores.keyValueStore("rows");
    run(new Task(folder), KAFKAS, 1);
    run(new Task(folder), ours, 2);
    assertThat(run(withoutChangelog(), ours, 3)).contains(value(2)).doesNotContain(value(1));
  }

  /** Those releases left the files of a key-value store where they were. */
  @Test
  void theRowsOfAnEarlierReleaseWinOverTheFilesThatItReplaced() throws IOException {
    run(withoutChangelog(), KAFKAS, 1);
    RestartTest.copy(Path.of("../testdata/v1/kafka-task"), folder);
    assertThat(run(withoutChangelog(), BloomeryStores.keyValueStore("rows"), 3))
        .contains(show(bytes("committed")))
        .doesNotContain(value(1));
  }

  @Test
  void thoseFilesAreNotCopiedWhenSuchAStoreIsDiscarded() throws IOException {
    TaskId global = new TaskId(-1, -1);
    run(new Task(global, folder), KAFKAS, 1);
    RestartTest.copy(Path.of("../testdata/v1/kafka-task"), folder);
    Files.createFile(folder.resolve("bloomery/rows/DISCARD"));
    if (!KafkaVersion.storesKeepOffsets()) {
      assertThatThrownBy(new Task(global, folder)::open).hasMessageContaining("start the app");
    }
    assertThat(run(new Task(global, folder), BloomeryStores.keyValueStore("rows"), 3))
        .doesNotContain(value(1));
  }

  /** It moved them aside after its copy, and the Processor API's stores made none. */
  @ParameterizedTest
  @CsvSource({"windows on close, 1", "sessions on close, 1", "windows, 2", "sessions, 2"})
  void segmentsThatAnEarlierReleaseLeftInPlaceWinOnlyInTheDsl(String kind, int winner)
      throws IOException {
    run(withoutChangelog(), suppliers(kind).get(1), 2);
    Files.delete(folder.resolve("rows.position"));
    Files.delete(folder.resolve("bloomery/rows/CLAIMED"));
    run(withoutChangelog(), suppliers(kind).get(0), 1);

    assertThat(run(withoutChangelog(), suppliers(kind).get(1), 3))
        .contains(value(winner))
        .doesNotContain(value(3 - winner));
  }

  @Test
  void aGlobalStoreWhoseOffsetKafkaHasReadIsCopied() throws IOException {
    assumeFalse(KafkaVersion.storesKeepOffsets(), "Newer versions ask the store");
    TaskId global = new TaskId(-1, -1);
    run(new Task(global, folder), KAFKAS, 1);
    Task task = new Task(global, folder);
    KeyValueStore<Bytes, byte[]> store = task.open();
    assertThat(show(store.all())).contains(value(1));
    assertThat(task.offsetOf(store)).isEqualTo(1);
    store.close();
    assertThatThrownBy(() -> new Task(global, folder).open(KAFKAS))
        .hasStackTraceContaining("cleanUp()");
  }
}
