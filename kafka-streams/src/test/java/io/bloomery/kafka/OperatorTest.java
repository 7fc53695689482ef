package io.bloomery.kafka;

import static io.bloomery.kafka.Task.bytes;
import static io.bloomery.kafka.Task.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.kafka.internal.keys.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator of Kafka sees of a store, and passes to it. */
class OperatorTest {
  @TempDir Path folder;

  @Test
  void theMetricsHaveKafkasTagsAndShowWhatIsStored() throws IOException {
    Task task = new Task(folder);
    KeyValueStore<Bytes, byte[]> store = task.open();
    for (int row = 0; row < 1000; row++) {
      store.put(key("key" + row), new byte[100]);
    }
    task.commit(store, 0);

    assertThat(task.context.metrics().metrics().keySet())
        .filteredOn(name -> name.tags().containsKey("bloomery-state-id"))
        .allMatch(name -> Thread.currentThread().getName().equals(name.tags().get("thread-id")))
        .extracting(MetricName::name)
        .contains(
            "background-work-pending",
            "background-failures-total",
            "write-failed",
            "write-stall-time-ns-total");
    assertThat(task.metric("estimated-keys")).isEqualTo(1000);
    assertThat(task.metric("table-bytes")).isZero();
    assertThat(task.metric("disk-bytes")).isGreaterThan(100_000);
    store.close();
  }

  @Test
  void iteratorsThatAreNotClosedShowWithTheMemoryThatTheyHold() {
    Task task = new Task(folder, "bloomery.memtable.bytes", 100_000);
    KeyValueStore<Bytes, byte[]> store = task.open();
    List<KeyValueIterator<Bytes, byte[]>> leaked = new ArrayList<>();
    for (int row = 1; row <= 25_000; row++) {
      store.put(key("key" + row), new byte[100]);
      if (row % 1000 == 0) {
        leaked.add(store.all());
      }
    }
    assertThat(task.metric("open-cursors")).isEqualTo(25);
    assertThat(task.metric("cursor-bytes")).isGreaterThan(500_000);

    leaked.forEach(KeyValueIterator::close);
    assertThat(task.metric("open-cursors") + task.metric("cursor-bytes")).isZero();
    store.close();
  }

  @Test
  void damageIsCountedAndTheLibrarysWarningReachesKafkasLog() throws IOException {
    try (Store flushed = Store.open(folder.resolve("bloomery/rows/store"))) {
      flushed.put(Keys.row(key("a")), new byte[10]);
      flushed.flush();
    }
    Path table = RestartTest.files(folder, ".sst").get(0);
    byte[] bytes = Files.readAllBytes(table);
    bytes[10] ^= 1;
    Files.write(table, bytes);

    Task task = new Task(folder);
    KeyValueStore<Bytes, byte[]> store = task.open();
    assertThat(
            Logs.warningsOf(
                () ->
                    assertThatThrownBy(() -> store.get(key("a"))).hasMessageContaining("checksum")))
        .anyMatch(line -> line.contains("io.bloomery - a table is damaged"));
    assertThat(task.metric("damaged-tables")).isEqualTo(1);
    store.close();
  }

  @Test
  void aConfigurationWithAllSystemPropertiesStarts() {
    KeyValueStore<Bytes, byte[]> first = new Task(folder.resolve("first")).open();
    Properties config = new Properties();
    config.putAll(System.getProperties());
    assertThat(config.stringPropertyNames()).anyMatch(name -> name.startsWith("bloomery.lock."));
    // The build passes switches of its own to the tests.
    config.keySet().removeIf(name -> name.toString().matches("bloomery\\.\\w+"));

    BloomeryStores.checkSettings(config);
    first.close();
  }
}
