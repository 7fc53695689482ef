package io.bloomery.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.internals.SessionWindow;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.query.KeyQuery;
import org.apache.kafka.streams.query.MultiVersionedKeyQuery;
import org.apache.kafka.streams.query.PositionBound;
import org.apache.kafka.streams.query.QueryConfig;
import org.apache.kafka.streams.query.RangeQuery;
import org.apache.kafka.streams.query.VersionedKeyQuery;
import org.apache.kafka.streams.query.WindowKeyQuery;
import org.apache.kafka.streams.query.WindowRangeQuery;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.ValueAndTimestamp;
import org.apache.kafka.streams.state.WindowStore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One setting moves the DSL's stores. */
class DslTest {
  private static final Duration GAP = Duration.ofSeconds(30);

  @TempDir Path folder;

  private TopologyTestDriver start(Object... settings) {
    StreamsBuilder builder = new StreamsBuilder();
    KGroupedStream<String, String> words =
        builder.stream("words", Consumed.with(Serdes.String(), Serdes.String())).groupByKey();
    words.count(Materialized.as("counts"));
    words
        .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofHours(1)))
        .count(Materialized.as("hourly"));
    builder.globalTable(
        "names", Consumed.with(Serdes.String(), Serdes.String()), Materialized.as("global"));
    return start(builder.build(), settings);
  }

  private TopologyTestDriver start(Topology topology, Object... settings) {
    Properties config = Task.config(settings);
    config.putAll(
        Task.config(
            "application.id",
            "app",
            "state.dir",
            folder.toString(),
            "dsl.store.suppliers.class",
            BloomeryDslStoreSuppliers.class.getName()));
    return new TopologyTestDriver(topology, config);
  }

  @ParameterizedTest
  @ValueSource(strings = {"default", "headers"})
  void everyStoreMoves(String format) {
    try (TopologyTestDriver driver =
        start("dsl.store.format", format, "bloomery.compression", " LZ4 ")) {
      TestInputTopic<String, String> words =
          driver.createInputTopic("words", new StringSerializer(), new StringSerializer());
      words.pipeInput("ada", "", 10);
      words.pipeInput("ada", "", 20);
      driver
          .createInputTopic("names", new StringSerializer(), new StringSerializer())
          .pipeInput("ada", "Lovelace");

      assertThat(driver.<String, Long>getTimestampedKeyValueStore("counts").get("ada"))
          .isEqualTo(ValueAndTimestamp.make(2L, 20));
      assertThat(driver.<String, String>getKeyValueStore("global").get("ada"))
          .isEqualTo("Lovelace");
      assertThat(driver.<String, Long>getWindowStore("hourly").fetch("ada", 0)).isEqualTo(2);
      assertThat(folder.resolve("app/0_0/bloomery").toFile().list())
          .containsExactlyInAnyOrder("counts", "hourly");
      assertThat(
              folder
                  .resolve("app/0_0")
                  .toFile()
                  .list((in, name) -> !name.startsWith(".") && !name.endsWith(".position")))
          .containsExactly("bloomery");
      assertThat(folder.resolve("app/global/bloomery/global")).exists();
    }
  }

  /** Before 4.4, Kafka casts the answer to a private class of its RocksDB store. */
  @Tag("newest-only")
  @Test
  void aPlainStoreUnderATableAnswersRangeQueries() {
    StreamsBuilder builder = new StreamsBuilder();
    builder.table(
        "names",
        Consumed.with(Serdes.String(), Serdes.String()),
        Materialized.as(BloomeryStores.keyValueStore("table")));
    try (TopologyTestDriver driver =
        new TopologyTestDriver(builder.build(), Task.config("state.dir", folder.toString()))) {
      driver
          .createInputTopic("names", new StringSerializer(), new StringSerializer())
          .pipeInput("ada", "Lovelace");
      try (KeyValueIterator<String, String> rows =
          driver
              .getAllStateStores()
              .get("table")
              .query(
                  RangeQuery.<String, String>withNoBounds(),
                  PositionBound.unbounded(),
                  new QueryConfig(false))
              .getResult()) {
        assertThat(rows.next()).isEqualTo(KeyValue.pair("ada", "Lovelace"));
      }
    }
  }

  /**
   * The first release left these stores in RocksDB, and they have no changelog to come back from.
   */
  @Test
  void windowsAndSessionsWithNoChangelogAreCopiedFromKafkasFiles() {
    StreamsBuilder builder = new StreamsBuilder();
    KGroupedStream<String, String> words =
        builder.stream("words", Consumed.with(Serdes.String(), Serdes.String())).groupByKey();
    words
        .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofHours(1)))
        .count(
            Materialized.<String, Long, WindowStore<Bytes, byte[]>>as("hourly")
                .withLoggingDisabled());
    words
        .windowedBy(SessionWindows.ofInactivityGapWithNoGrace(GAP))
        .count(
            Materialized.<String, Long, SessionStore<Bytes, byte[]>>as("visits")
                .withLoggingDisabled());
    Topology topology = builder.build();
    Path task = folder.resolve("app/0_0");
    Task before = new Task(task);
    WindowStore<Bytes, byte[]> hourly =
        before.open(
            Stores.persistentTimestampedWindowStore(
                "hourly", Duration.ofHours(1), Duration.ofHours(1), false));
    hourly.put(Task.key("ada"), ByteBuffer.allocate(16).putLong(5).putLong(41).array(), 0);
    hourly.close();
    SessionStore<Bytes, byte[]> visits = before.open(Stores.persistentSessionStore("visits", GAP));
    visits.put(
        new Windowed<>(Task.key("ada"), new SessionWindow(3, 5)),
        ByteBuffer.allocate(8).putLong(6).array());
    visits.close();

    try (TopologyTestDriver driver = start(topology)) {
      driver
          .createInputTopic("words", new StringSerializer(), new StringSerializer())
          .pipeInput("ada", "", 10);

      assertThat(driver.<String, Long>getWindowStore("hourly").fetch("ada", 0)).isEqualTo(42);
      assertThat(driver.<String, Long>getSessionStore("visits").fetchSession("ada", 3, 10))
          .isEqualTo(7);
      assertThat(task.resolve("hourly")).doesNotExist();
      assertThat(task.resolve("bloomery/hourly/replaced")).isNotEmptyDirectory();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"default", "headers"})
  void everyKindOfStoreAnswersItsQueries(String format) {
    StreamsBuilder builder = new StreamsBuilder();
    Consumed<String, String> text = Consumed.with(Serdes.String(), Serdes.String());
    KGroupedStream<String, String> words = builder.stream("words", text).groupByKey();
    words.count(Materialized.as("counts"));
    words
        .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofHours(1)))
        .count(Materialized.as("hourly"));
    words
        .windowedBy(SessionWindows.ofInactivityGapWithNoGrace(GAP))
        .count(Materialized.as("visits"));
    builder.table(
        "names",
        text,
        Materialized.as(BloomeryStores.versionedKeyValueStore("history", Duration.ofHours(1))));
    Instant end = Instant.ofEpochMilli(99);
    try (TopologyTestDriver driver = start(builder.build(), "dsl.store.format", format)) {
      for (String topic : List.of("words", "names")) {
        TestInputTopic<String, String> input =
            driver.createInputTopic(topic, new StringSerializer(), new StringSerializer());
        input.pipeInput("ada", "King", 20);
        input.pipeInput("ada", "Byron", 10);
      }
      Map<String, StateStore> stores = driver.getAllStateStores();

      assertThat(Answers.ask(stores.get("counts"), KeyQuery.withKey("ada"))).isEqualTo("2");
      assertThat(Answers.ask(stores.get("counts"), RangeQuery.withNoBounds())).isEqualTo("ada=2");
      assertThat(
              Answers.ask(
                  stores.get("hourly"),
                  WindowKeyQuery.withKeyAndWindowStartRange("ada", Instant.EPOCH, end)))
          .isEqualTo("0=<2,20>");
      assertThat(
              Answers.ask(
                  stores.get("hourly"), WindowRangeQuery.withWindowStartRange(Instant.EPOCH, end)))
          .isEqualTo("[ada@0/3600000]=<2,20>");
      assertThat(Answers.ask(stores.get("visits"), WindowRangeQuery.withKey("ada")))
          .isEqualTo("[ada@10/20]=2");
      assertThat(
              Answers.ask(
                  stores.get("history"),
                  VersionedKeyQuery.withKey("ada").asOf(Instant.ofEpochMilli(15))))
          .isEqualTo("Byron@10-Optional[20]");
      assertThat(
              Answers.ask(
                  stores.get("history"),
                  MultiVersionedKeyQuery.withKey("ada").withDescendingTimestamps()))
          .isEqualTo("[King@20-Optional.empty, Byron@10-Optional[20]]");
    }
  }

  @Test
  void aWrongSettingStopsTheStart() {
    assertThatThrownBy(() -> start("bloomery.filter", "bloom:lots"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("bloomery.filter");
  }
}
