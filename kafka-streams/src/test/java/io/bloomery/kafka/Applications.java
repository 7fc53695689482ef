package io.bloomery.kafka;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TestInputTopic;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.SlidingWindows;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.ValueJoiner;
import org.apache.kafka.streams.state.Stores;

/**
 * Topologies over two topics of out-of-order records, and a driver that returns what they emit.
 * Each ends in a second stateful stage, whose windows have no grace, and so drop what comes out of
 * order.
 */
public final class Applications {
  private static final int RECORDS = 260;
  private static final Duration SIZE = Duration.ofSeconds(10);
  private static final Duration GRACE = Duration.ofSeconds(15);

  private Applications() {}

  /** Takes and returns only the JDK's types, so that another class loader can call it. */
  public static List<String> run(String application, boolean isOurs, String format, Path folder) {
    StreamsBuilder builder = new StreamsBuilder();
    KStream<String, String> first =
        output(application, builder, isOurs)
            .map((key, value) -> KeyValue.pair(key.toString(), String.valueOf(value)));
    first.to("out");
    first
        .groupBy((key, value) -> "all")
        .windowedBy(TimeWindows.ofSizeWithNoGrace(SIZE.multipliedBy(3)))
        .count()
        .toStream()
        .map((window, count) -> KeyValue.pair(window.toString(), count.toString()))
        .to("out");
    Properties config =
        Task.config(
            "application.id",
            "app",
            "state.dir",
            folder.toString(),
            "default.key.serde",
            Serdes.StringSerde.class,
            "default.value.serde",
            Serdes.StringSerde.class,
            "dsl.store.format",
            format,
            "bloomery.memtable.bytes",
            20_000);
    if (isOurs) {
      config.put("dsl.store.suppliers.class", BloomeryDslStoreSuppliers.class);
    }
    try (TopologyTestDriver driver = new TopologyTestDriver(builder.build(), config)) {
      feed(driver, application.contains("join"));
      return driver
          .createOutputTopic("out", new StringDeserializer(), new StringDeserializer())
          .readRecordsToList()
          .stream()
          .map(record -> record.key() + " " + record.value() + " " + record.timestamp())
          .toList();
    }
  }

  /**
   * Five minutes of records, some of them later than the grace allows, and some of them deletions.
   * Kafka emits closed windows once a second, which here is many at a time. Some keys have a twin,
   * of which they are the start.
   */
  private static void feed(TopologyTestDriver driver, boolean hasRight) {
    Random random = new Random(1);
    for (int i = 0; i < RECORDS; i++) {
      long time =
          3_600_000L + 1200L * i - random.nextInt(random.nextInt(10) == 0 ? 90_000 : 12_000);
      String value = random.nextInt(12) == 0 ? null : "k" + random.nextInt(12) + "/" + i;
      TestInputTopic<String, String> topic =
          driver.createInputTopic(
              hasRight && random.nextBoolean() ? "right" : "left",
              new StringSerializer(),
              new StringSerializer());
      int key = random.nextInt(12);
      topic.pipeInput("k" + key, value, time);
      if (key < 3) {
        topic.pipeInput("k" + key + "\0", value, time);
      }
      if (i % 50 == 49) {
        driver.advanceWallClockTime(Duration.ofSeconds(1));
      }
    }
  }

  private static KStream<?, ?> output(String application, StreamsBuilder builder, boolean isOurs) {
    String kind = application.replace(" on close", "");
    EmitStrategy emit =
        kind.equals(application) ? EmitStrategy.onWindowUpdate() : EmitStrategy.onWindowClose();
    KStream<String, String> left = builder.stream("left");
    ValueJoiner<String, String, String> both = (one, other) -> one + "+" + other;
    JoinWindows near = JoinWindows.ofTimeDifferenceAndGrace(SIZE, GRACE);
    TimeWindows tumbling = TimeWindows.ofSizeAndGrace(SIZE, GRACE);
    return switch (kind) {
      case "count" -> left.groupByKey().count().toStream();
      case "tumbling" ->
          left.groupByKey().windowedBy(tumbling).emitStrategy(emit).count().toStream();
      case "hopping" ->
          left.groupByKey()
              .windowedBy(tumbling.advanceBy(Duration.ofSeconds(2)))
              .emitStrategy(emit)
              .count()
              .toStream();
      case "sliding" ->
          left.groupByKey()
              .windowedBy(SlidingWindows.ofTimeDifferenceAndGrace(SIZE, GRACE))
              .emitStrategy(emit)
              .count()
              .toStream();
      case "session" ->
          left.groupByKey()
              .windowedBy(SessionWindows.ofInactivityGapAndGrace(SIZE, GRACE))
              .emitStrategy(emit)
              .count()
              .toStream();
      case "inner join" -> left.join(builder.<String, String>stream("right"), both, near);
      case "outer join" -> left.outerJoin(builder.<String, String>stream("right"), both, near);
      case "foreign-key join" ->
          left.toTable()
              .leftJoin(
                  builder.<String, String>table("right"),
                  (String value) -> value.split("/", -1)[0],
                  both)
              .toStream();
      case "versioned join" -> {
        Duration history = Duration.ofSeconds(40);
        yield left.leftJoin(
            builder.table(
                "right",
                Materialized.<String, String>as(
                    isOurs
                        ? BloomeryStores.versionedKeyValueStore("history", history)
                        : Stores.persistentVersionedKeyValueStore("history", history))),
            both);
      }
      default -> throw new IllegalArgumentException(application);
    };
  }
}
