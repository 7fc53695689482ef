package io.bloomery.kafka;

import static io.bloomery.kafka.Task.bytes;
import static io.bloomery.kafka.Task.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomery.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.apache.kafka.streams.state.StoreSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyValueStoreTest {
  @TempDir Path folder;

  @Test
  void manyStoresStayWithinOneAllowanceAndShowTheirCounters() {
    Task task =
        new Task(
            folder,
            "bloomery.total.memtable.bytes",
            2_000_000,
            "bloomery.total.cache.bytes",
            100_000);
    List<KeyValueStore<Bytes, byte[]>> stores =
        IntStream.range(0, 8)
            .mapToObj(i -> task.open(BloomeryStores.keyValueStore("rows" + i)))
            .toList();
    for (int row = 0; row < 80_000; row++) {
      stores.get(row % 8).put(key("key" + row), new byte[100]);
      if (row % 1000 == 0) {
        assertThat(task.metric("memtable-bytes")).isLessThan(2_000_000 + 8 * 140_000);
      }
    }
    for (int row = 0; row < 8000; row++) {
      assertThat(stores.get(row % 8).get(key("key" + row))).hasSize(100);
      assertThat(stores.get(row % 8).get(key("key" + row + "?"))).isNull();
    }
    assertThat(task.metric("filter-rejections-total")).isGreaterThan(7000);
    assertThat(task.metric("block-reads-total")).isPositive();
    assertThat(task.metric("block-cache-bytes") / 8).isBetween(50_000.0, 100_000.0);
    stores.forEach(StateStore::close);
    assertThat(task.context.metrics().metrics().keySet())
        .noneMatch(name -> name.tags().containsKey("bloomery-state-id"));
  }

  @Test
  void commitsDoNotCountAsEntries() {
    KeyValueStore<Bytes, byte[]> store = new Task(folder).open();
    for (long row = 0; row < 20; row++) {
      store.put(key("key" + row), bytes("value"));
      store.commit(Map.of(Task.CHANGELOG, row));
    }
    assertThat(store.approximateNumEntries()).isEqualTo(20);
    store.close();
  }

  @Test
  void transactionalStoresKeepUncommittedRowsFromQueriesThatAsk() {
    KeyValueStore<Bytes, byte[]> store =
        new Task(
                folder,
                "enable.transactional.statestores",
                true,
                "processing.guarantee",
                "exactly_once_v2")
            .open();
    ReadOnlyKeyValueStore<Bytes, byte[]> committed = store.readOnly(IsolationLevel.READ_COMMITTED);
    store.put(key("a"), bytes("1"));
    assertThat(committed.get(key("a"))).isNull();
    assertThat(store.readOnly(IsolationLevel.READ_UNCOMMITTED).get(key("a"))).isEqualTo(bytes("1"));
    store.commit(Map.of(Task.CHANGELOG, 0L));
    try (KeyValueIterator<Bytes, byte[]> rows = committed.all()) {
      store.put(key("a"), bytes("2"));
      store.commit(Map.of(Task.CHANGELOG, 1L));
      assertThat(rows.next().value).isEqualTo(bytes("1"));
    }
    assertThat(committed.get(key("a"))).isEqualTo(bytes("2"));
    store.close();
  }

  @Test
  void misuseGetsKafkasExceptions() {
    KeyValueStore<Bytes, byte[]> store = new Task(folder).open();
    Bytes longest = Bytes.wrap(new byte[65_535]);
    store.put(longest, bytes("1"));
    assertThatThrownBy(() -> store.put(null, bytes("1"))).isInstanceOf(NullPointerException.class);
    assertThatThrownBy(() -> store.put(Bytes.wrap(new byte[65_536]), bytes("1")))
        .isInstanceOf(ProcessorStateException.class)
        .hasMessageContaining("65535");
    KeyValueIterator<Bytes, byte[]> closed = store.all();
    closed.close();
    assertThatThrownBy(closed::hasNext).isInstanceOf(InvalidStateStoreException.class);
    KeyValueIterator<Bytes, byte[]> open = store.range(longest, longest);
    assertThat(open.peekNextKey()).isEqualTo(longest);
    store.close();
    store.close();
    assertThatThrownBy(open::next).isInstanceOf(InvalidStateStoreException.class);
    assertThatThrownBy(() -> store.get(longest)).isInstanceOf(InvalidStateStoreException.class);
  }

  /** Programs name these classes, methods and settings, so none of them may ever go. */
  @Test
  void aNewStoreCompressesAndAnExistingOneKeepsItsChoice() {
    new Task(folder, "bloomery.compression", "none")
        .open(BloomeryStores.keyValueStore("old"))
        .close();
    Map<String, Boolean> compresses = new HashMap<>();
    for (String name : List.of("old", "new")) {
      new Task(folder).open(BloomeryStores.keyValueStore(name)).close();
      try (Store store = Store.open(folder.resolve("bloomery/" + name + "/store"))) {
        store.put(new byte[] {1}, new byte[10_000]);
        store.flush();
        compresses.put(name, store.stats().tableBytes() < 10_000);
      }
    }
    assertThat(compresses).isEqualTo(Map.of("old", false, "new", true));
  }

  @Test
  void everyReleasedSupplierAndSettingWorks() {
    Task task =
        new Task(
            folder,
            "bloomery.filter",
            "ribbon-within:100000",
            "bloomery.prefix.length",
            "4",
            "bloomery.compression",
            "lz4",
            "bloomery.read.mode",
            "positional",
            "bloomery.memtable.bytes",
            "1000000",
            "bloomery.table.bytes",
            "1000000",
            "bloomery.total.cache.bytes",
            "0",
            "bloomery.total.memtable.bytes",
            "5000000",
            "bloomery.background.threads",
            "1");
    Duration day = Duration.ofDays(1);
    for (StoreSupplier<?> supplier :
        List.<StoreSupplier<?>>of(
            BloomeryStores.keyValueStore("a"),
            BloomeryStores.timestampedKeyValueStore("b"),
            BloomeryStores.timestampedKeyValueStoreWithHeaders("c"),
            BloomeryStores.versionedKeyValueStore("d", day),
            BloomeryStores.windowStore("e", day, day, true),
            BloomeryStores.timestampedWindowStore("f", day, day, false),
            BloomeryStores.timestampedWindowStoreWithHeaders("g", day, day, false),
            BloomeryStores.sessionStore("h", day),
            BloomeryStores.sessionStoreWithHeaders("i", day))) {
      task.open(supplier).close();
      try (Store store = Store.open(folder.resolve("bloomery/" + supplier.name() + "/store"))) {
        assertThat(store.stats().filterBudgetBytes()).hasValue(100_000);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "bloomery.filter, cuckoo, bloom:BITS",
    "bloomery.filter, rate:2, below 1",
    "bloomery.filtre, none, bloomery.filter",
    "Bloomery.Filter, none, no such setting",
    "bloomery.compression, zip, lz4",
    "bloomery.prefix.delimiter, ::, one ASCII character",
    "bloomery.prefix.delimiter, é, one ASCII character",
    "bloomery.prefix.delimiter, /, needs bloomery.prefix.depth",
    "bloomery.prefix.depth, 2, needs bloomery.prefix.delimiter",
    "bloomery.prefix.depth, 64, from 1 to 63",
    "bloomery.prefix.dept, 2, bloomery.prefix.depth",
    "bloomery.memtable.bytes, 16M, whole number",
    "bloomery.table.bytes, 99999999999, 1073741824",
    "bloomery.total.cache.bytes, -1, from 0",
    "bloomery.background.threads, 0, from 1"
  })
  void aWrongSettingNamesItself(String name, String value, String hint) {
    assertThatThrownBy(() -> BloomeryStores.checkSettings(Task.config(name, value)))
        .hasMessageContaining(name);
    assertThatThrownBy(new Task(folder, name, value)::open)
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll(name, value, hint);
  }
}
