package io.bloomery.kafka;

import static io.bloomery.kafka.Answers.ask;
import static io.bloomery.kafka.Answers.key;
import static io.bloomery.kafka.Answers.show;
import static io.bloomery.kafka.Answers.value;

import io.bloomery.kafka.internal.store.KeyValues;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.BytesSerializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.query.KeyQuery;
import org.apache.kafka.streams.query.RangeQuery;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded operations on Bloomery and on Kafka's own persistent store. */
class SameAnswersTest {

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"1, bloom:10, 0", "2, ribbon:8, 2", "3, none, 0", "4, rate:0.01, 1"})
  void everyOperationAgrees(long seed, String filter, int prefixLength) {
    Task ours =
        new Task(
            folder,
            "bloomery.filter",
            filter,
            "bloomery.prefix.length",
            prefixLength,
            "bloomery.memtable.bytes",
            20_000,
            "bloomery.table.bytes",
            4000);
    List<String> answers = history(seed, ours, BloomeryStores.keyValueStore("rows"));
    List<String> kafkas = history(seed, new Task(folder), Stores.persistentKeyValueStore("rows"));
    Answers.assertSame(answers, kafkas);
  }

  private static List<String> history(long seed, Task task, KeyValueBytesStoreSupplier supplier) {
    Random random = new Random(seed);
    List<String> answers = new ArrayList<>();
    KeyValueStore<Bytes, byte[]> store = task.open(supplier);
    for (int step = 0; step < 4000; step++) {
      task.context.setRecordMetadata("input", 0, step);
      Bytes key = key(random);
      Bytes from = random.nextInt(5) == 0 ? null : key(random);
      Bytes to = random.nextInt(5) == 0 ? null : key(random);
      int operation = random.nextInt(15);
      Object answer = null;
      switch (operation) {
        case 0, 1, 2 -> store.put(key, value(random));
        case 3 -> answer = store.putIfAbsent(key, value(random));
        case 4 -> answer = store.delete(key);
        case 5 -> store.putAll(rows(random));
        case 6 -> task.restore(rows(random));
        case 7 -> answer = store.get(key);
        case 8 -> answer = store.range(from, to);
        case 9 -> answer = store.reverseRange(from, to);
        case 10 -> answer = random.nextBoolean() ? store.all() : store.reverseAll();
        case 11 -> answer = prefixScan(store, key);
        case 12 -> answer = ask(store, KeyQuery.withKey(key), step - random.nextInt(6));
        case 13 ->
            answer =
                ask(
                    store,
                    random.nextBoolean()
                        ? RangeQuery.withRange(from, to)
                        : RangeQuery.withRange(from, to).withDescendingKeys(),
                    0);
        default -> {
          store.commit(Map.of(Task.CHANGELOG, (long) step));
          if (random.nextInt(30) == 0) {
            store.close();
            store = task.open(supplier);
          }
          answer = store.committedOffset(Task.CHANGELOG);
        }
      }
      answers.add(
          "step "
              + step
              + ", operation "
              + operation
              + ": "
              + show(answer)
              + " at "
              + store.getPosition());
    }
    store.close();
    return answers;
  }

  /**
   * For a prefix that ends in FF, Kafka's store also returns the key after it, such as 80 for 7FFF.
   */
  private static List<String> prefixScan(KeyValueStore<Bytes, byte[]> store, Bytes prefix) {
    List<String> found = new ArrayList<>();
    try (KeyValueIterator<Bytes, byte[]> rows = store.prefixScan(prefix, new BytesSerializer())) {
      rows.forEachRemaining(row -> found.add(show(row.key.get()) + "=" + show(row.value)));
    }
    String start = show(prefix.get());
    if (!(store instanceof KeyValues) && start.endsWith("ff")) {
      found.removeIf(row -> !row.startsWith(start));
    }
    return found;
  }

  private static List<KeyValue<Bytes, byte[]>> rows(Random random) {
    return Stream.generate(() -> KeyValue.pair(key(random), value(random)))
        .limit(1 + random.nextInt(10))
        .toList();
  }
}
