package io.bloomery.kafka;

import static io.bloomery.kafka.Task.CHANGELOG;
import static io.bloomery.kafka.Task.bytes;
import static io.bloomery.kafka.Task.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import io.bloomery.kafka.internal.keys.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a store keeps, and what it leaves to the changelog, when it is opened again. */
class RestartTest {
  @TempDir Path folder;

  private Task task(String guarantee) {
    return new Task(folder, "processing.guarantee", guarantee);
  }

  private static KeyValueStore<Bytes, byte[]> committed(Task task) {
    KeyValueStore<Bytes, byte[]> store = task.open();
    store.put(key("a"), bytes("committed"));
    store.commit(Map.of(CHANGELOG, 7L));
    return store;
  }

  private static void assertReopensEmpty(Task task, KeyValueBytesStoreSupplier supplier) {
    KeyValueStore<Bytes, byte[]> store = task.open(supplier);
    assertThat(store.committedOffset(CHANGELOG)).isNull();
    try (KeyValueIterator<Bytes, byte[]> rows = store.all()) {
      assertThat(rows.hasNext()).isFalse();
    }
    store.close();
  }

  private static void assertReopensEmpty(Task task) {
    assertReopensEmpty(task, BloomeryStores.keyValueStore("rows"));
  }

  static List<Path> files(Path root, String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .filter(
              file ->
                  Files.isRegularFile(file)
                      && file.toString().endsWith(suffix)
                      && !file.endsWith("LOCK"))
          .toList();
    }
  }

  static void copy(Path from, Path to) throws IOException {
    for (Path file : files(from, "")) {
      Path target = to.resolve(from.relativize(file));
      Files.createDirectories(target.getParent());
      Files.copy(file, target);
    }
  }

  private void damage(String suffix) throws IOException {
    Path file = files(folder, suffix).get(0);
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);
  }

  @Test
  void whereverTheLogEndsAnOffsetComesWithItsRows(@TempDir Path crashes) throws IOException {
    KeyValueStore<Bytes, byte[]> store = task("exactly_once_v2").open();
    for (long offset = 0; offset < 3; offset++) {
      store.put(key("row" + offset), bytes("value"));
      store.commit(Map.of(CHANGELOG, offset));
    }
    Set<Long> offsetsSeen = new HashSet<>();
    byte[] log = Files.readAllBytes(files(folder, ".log").get(0));
    for (int length = log.length; length >= 0; length -= 9) {
      Path crashed = crashes.resolve("at" + length);
      copy(folder, crashed);
      Files.write(files(crashed, ".log").get(0), Arrays.copyOf(log, length));
      KeyValueStore<Bytes, byte[]> recovered =
          new Task(crashed, "processing.guarantee", "exactly_once_v2").open();
      long offset = Objects.requireNonNullElse(recovered.committedOffset(CHANGELOG), -1L);
      for (int row = 0; row < 3; row++) {
        assertThat(recovered.get(key("row" + row)) != null)
            .as("row %d at offset %d", row, offset)
            .isEqualTo(row <= offset);
      }
      offsetsSeen.add(offset);
      recovered.close();
    }
    store.close();
    assertThat(offsetsSeen).containsExactlyInAnyOrder(-1L, 0L, 1L, 2L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exactly_once_v2", "exactly_once", "exactly_once_beta"})
  void writesThatCannotBeUndoneAreLeftToTheChangelogUnderEitherGuarantee(String guarantee) {
    for (String next : List.of(guarantee, "at_least_once")) {
      Task task = task("exactly_once_v2");
      task.overrides.put("processing.guarantee", guarantee); // Only Kafka 3.9 takes them all.
      KeyValueStore<Bytes, byte[]> store = committed(task);
      store.put(key("b"), bytes("uncommitted"));
      store.close();
      task.overrides.put("processing.guarantee", next);
      assertReopensEmpty(task);
    }
  }

  @Test
  void atLeastOnceWithNoChangelogKeepsEveryWrite() {
    Task task = task("at_least_once");
    task.hasChangelog = false;
    KeyValueStore<Bytes, byte[]> store = committed(task);
    store.put(key("b"), bytes("uncommitted"));
    store.close();
    store = task.open();
    assertThat(store.get(key("b"))).isEqualTo(bytes("uncommitted"));
    store.close();
  }

  @Test
  void aRestoreThatWasInterruptedGoesOnFromTheLastCommit() {
    Task task = task("exactly_once_v2");
    KeyValueStore<Bytes, byte[]> store = committed(task);
    task.restore(List.of(KeyValue.pair(key("b"), bytes("restored"))));
    store.close();

    store = task.open();
    assertThat(store.committedOffset(CHANGELOG)).isEqualTo(7);
    store.close();
  }

  @Test
  void offsetsAreClearedAsKafkaSpecifies() {
    Task task = task("at_least_once");
    TopicPartition other = new TopicPartition("changelog", 1);
    KeyValueStore<Bytes, byte[]> store = committed(task);
    store.commit(Map.of(other, 3L));
    store.commit(Collections.singletonMap(CHANGELOG, null));
    assertThat(store.committedOffset(CHANGELOG)).isNull();
    assertThat(store.committedOffset(other)).isEqualTo(3);
    store.commit(Map.of());
    assertThat(store.committedOffset(other)).isNull();
    store.close();
    assertReopensEmpty(task);
  }

  @Test
  void kafkasUnknownOffsetIsKeptOnlyWhileThereAreNoRows() {
    Task task = task("at_least_once");
    KeyValueStore<Bytes, byte[]> store = task.open();
    store.commit(Map.of(CHANGELOG, -4L));
    store.close();
    store = task.open();
    assertThat(store.committedOffset(CHANGELOG)).isEqualTo(-4);
    task.restore(List.of(KeyValue.pair(key("b"), bytes("restored"))));
    store.close();
    assertReopensEmpty(task);
  }

  @Test
  void valuesOfAnotherFormatAreNeverServed() {
    Task task = task("at_least_once");
    committed(task).close();
    task.hasChangelog = false;
    assertThatThrownBy(() -> task.open(BloomeryStores.timestampedKeyValueStore("rows")))
        .hasMessageContainingAll("PLAIN", "no changelog");
    task.hasChangelog = true;
    assertReopensEmpty(task, BloomeryStores.timestampedKeyValueStore("rows"));
  }

  @ParameterizedTest
  @ValueSource(strings = {".log", "MANIFEST"})
  void damageFoundAtTheOpenIsLeftToTheChangelogOrNamed(String file) throws IOException {
    Task task = task("at_least_once");
    committed(task).close();
    damage(file);
    task.hasChangelog = false;
    assertThatThrownBy(task::open)
        .isInstanceOf(ProcessorStateException.class)
        .hasMessageContainingAll(file, "damaged", "no changelog");
    task.hasChangelog = true;
    assertReopensEmpty(task);
  }

  @Test
  void damageFoundByAReadFailsItAndIsGoneAfterARestart() throws IOException {
    Task task = task("at_least_once");
    KeyValueStore<Bytes, byte[]> first = committed(task);
    IntStream.range(0, 2000).forEach(i -> first.put(key("key" + i), new byte[100]));
    first.commit(Map.of(CHANGELOG, 8L));
    first.close();
    try (Store flushed = Store.open(folder.resolve("bloomery/rows/store"))) {
      flushed.flush();
    }
    damage(".sst");

    KeyValueStore<Bytes, byte[]> second = task.open();
    assertThatThrownBy(
            () ->
                IntStream.range(0, 2000)
                    .forEach(i -> assertThat(second.get(key("key" + i))).hasSize(100)))
        .isInstanceOf(ProcessorStateException.class)
        .hasMessageContaining("checksum");
    second.close();
    assertReopensEmpty(task);
  }

  @Test
  void theGoldenStateOfVersionOneOpens() throws IOException {
    copy(Path.of("../testdata/v1/kafka-task"), folder);
    KeyValueStore<Bytes, byte[]> store = task("exactly_once_v2").open();
    assertThat(store.get(key("a"))).isEqualTo(bytes("committed"));
    assertThat(store.committedOffset(CHANGELOG)).isEqualTo(7);
    assertThat(store.getPosition().getPartitionPositions("input")).isEqualTo(Map.of(0, 41L));
    store.close();
  }

  @Test
  void anUnknownVersionIsRefusedByNameAndKept() {
    committed(task("at_least_once")).close();
    try (Store newer = Store.open(folder.resolve("bloomery/rows/store"))) {
      newer.put(Keys.commitRecord(), new byte[] {0, 0, 0, 2});
    }
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(task("at_least_once")::open).hasMessageContaining("version 2");
    }
  }
}
