package io.bloomery.kafka;

import static io.bloomery.kafka.Task.CHANGELOG;
import static io.bloomery.kafka.Task.bytes;
import static io.bloomery.kafka.Task.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.internals.OffsetCheckpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kafka's file of offsets never says more of a store than the store holds. */
class CheckpointFileTest {
  private static final TopicPartition OTHER = new TopicPartition("another-store", 0);

  @TempDir Path folder;

  private OffsetCheckpoint file() {
    return new OffsetCheckpoint(folder.resolve(".checkpoint").toFile());
  }

  private KeyValueStore<Bytes, byte[]> committedAt(long offset) throws IOException {
    Task task = new Task(folder);
    KeyValueStore<Bytes, byte[]> store = task.open();
    store.put(key("a"), bytes("1"));
    task.commit(store, offset);
    return store;
  }

  @Test
  void aNewStoreDoesNotAdoptTheOffsetOfTheOneThatItReplaces() throws IOException {
    file().write(Map.of(CHANGELOG, 1000L, OTHER, 5L));
    new Task(folder).open().close();
    assertThat(file().read()).containsEntry(OTHER, 5L);
    assertIsAtTheStart();
  }

  @Test
  void anOffsetThatAnotherStoreHasMovedIsPutBack() throws IOException {
    committedAt(7).close();
    file().write(Map.of(CHANGELOG, 1000L));
    KeyValueStore<Bytes, byte[]> store = new Task(folder).open();
    assertThat(store.get(key("a"))).isEqualTo(bytes("1"));
    assertThat(file().read()).isEqualTo(Map.of(CHANGELOG, 7L));
    store.close();
  }

  @Test
  void aCrashKeepsTheRowsAndADiscardedStoreLosesItsOffset(@TempDir Path crashed)
      throws IOException {
    KeyValueStore<Bytes, byte[]> store = committedAt(7);
    RestartTest.copy(folder, crashed);
    store.close();
    store = new Task(crashed).open();
    assertThat(store.get(key("a"))).isEqualTo(bytes("1"));
    store.close();

    Files.writeString(folder.resolve("bloomery/rows/store/MANIFEST"), "damaged");
    new Task(folder).open().close();
    assertIsAtTheStart();
  }

  /** Where Kafka keeps the offsets, a missing line would make it wipe the task. */
  private void assertIsAtTheStart() throws IOException {
    assertThat(file().read().get(CHANGELOG))
        .isEqualTo(KafkaVersion.storesKeepOffsets() ? null : OffsetCheckpoint.OFFSET_UNKNOWN);
  }

  @Test
  void aStoreThatReplacesKafkasIsAtTheStartAndNotCrashed() throws IOException {
    Files.createDirectories(folder.resolve("rocksdb/rows"));
    assumeTrue(KafkaVersion.storesKeepOffsets(), "Older versions do not ask the store");
    KeyValueStore<Bytes, byte[]> store = new Task(folder).open();
    assertThat(store.committedOffset(CHANGELOG)).isEqualTo(OffsetCheckpoint.OFFSET_UNKNOWN);
    store.close();
  }

  @Test
  void uncommittedRowsWithNoChangelogGoOnlyWhereKafkasWould() {
    Task task = new Task(folder, "processing.guarantee", "exactly_once_v2");
    task.hasChangelog = false;
    KeyValueStore<Bytes, byte[]> store = task.open();
    store.put(key("a"), bytes("1"));
    store.close();

    store = task.open();
    assertThat(store.get(key("a")) == null).isEqualTo(KafkaVersion.storesKeepOffsets());
    store.close();
  }

  @Test
  void aGlobalStoreIsInNoTransaction() {
    Task global = new Task(new TaskId(-1, -1), folder, "processing.guarantee", "exactly_once_v2");
    global.hasChangelog = false;
    KeyValueStore<Bytes, byte[]> store = global.open();
    store.put(key("a"), bytes("1"));
    store.close();

    store = global.open();
    assertThat(store.get(key("a"))).isEqualTo(bytes("1"));
    store.close();
  }

  @Test
  void aClosedStoreStillCountsTowardsItsTasksOffsets() throws IOException {
    assumeFalse(KafkaVersion.storesKeepOffsets(), "Newer versions ask the store");
    committedAt(7).close();
    assertIsAtTheStart();
    assertThat(file().read().values()).containsOnlyOnce(7L);
  }

  @Test
  void stateThatKafka44WroteOpensWithItsOffset() throws IOException {
    RestartTest.copy(Path.of("../testdata/v1/kafka-task"), folder);
    KeyValueStore<Bytes, byte[]> store = new Task(folder).open();
    assertThat(store.get(key("a"))).isEqualTo(bytes("committed"));
    assertThat(
            KafkaVersion.storesKeepOffsets()
                ? store.committedOffset(CHANGELOG)
                : file().read().get(CHANGELOG))
        .isEqualTo(7);
    store.close();
  }

  @Test
  void aGlobalStoreIsNeverLeftEmptyAtAnOldOffset() throws IOException {
    StreamsBuilder builder = new StreamsBuilder();
    builder.globalTable(
        "names",
        Consumed.with(Serdes.String(), Serdes.String()),
        Materialized.as(BloomeryStores.timestampedKeyValueStore("names")));
    Topology topology = builder.build();
    Properties config = Task.config("application.id", "app", "state.dir", folder.toString());
    OffsetCheckpoint global =
        new OffsetCheckpoint(
            Files.createDirectories(folder.resolve("app/global")).resolve(".checkpoint").toFile());
    global.write(Map.of(new TopicPartition("names", 0), 1000L));

    if (KafkaVersion.storesKeepOffsets()) {
      try (TopologyTestDriver driver = new TopologyTestDriver(topology, config)) {
        assertThat(
                driver
                    .getAllStateStores()
                    .get("names")
                    .committedOffset(new TopicPartition("names", 0)))
            .isNotEqualTo(1000);
      }
    } else {
      assertThatThrownBy(() -> new TopologyTestDriver(topology, config))
          .hasStackTraceContaining("start the application again");
      assertThat(global.read()).isEmpty();
    }
  }
}
