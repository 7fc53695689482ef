package io.bloomery.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * A backlog on a real broker, at Kafka's defaults: its cache is on, and many windows close at once.
 * Times start at 0, since that cache walks every segment from there when it first emits.
 */
@Timeout(180)
@ExtendWith(SharedBroker.class)
class BacklogTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final int EVENTS = 600;
  private static final String TICK = "tick";

  private final Broker broker;
  private long ticks;

  @TempDir Path folder;

  BacklogTest(Broker broker) {
    this.broker = broker;
  }

  /** Counts by the minute, and rolls those counts up into five minutes. */
  private KafkaStreams rollUp(String application, boolean isOurs) {
    StreamsBuilder builder = new StreamsBuilder();
    KGroupedStream<String, String> events = builder.<String, String>stream("backlog").groupByKey();
    events.windowedBy(TimeWindows.ofSizeWithNoGrace(MINUTE)).count();
    events.windowedBy(SessionWindows.ofInactivityGapWithNoGrace(Duration.ofSeconds(1))).count();
    events
        .windowedBy(TimeWindows.ofSizeWithNoGrace(MINUTE))
        .emitStrategy(EmitStrategy.onWindowClose())
        .count()
        .toStream((window, count) -> window.key())
        .groupByKey(Grouped.with(Serdes.String(), Serdes.Long()))
        .windowedBy(TimeWindows.ofSizeWithNoGrace(MINUTE.multipliedBy(5)))
        .emitStrategy(EmitStrategy.onWindowClose())
        .reduce(Long::sum)
        .toStream((window, sum) -> window.key() + "@" + window.window().start())
        .mapValues(sum -> Long.toString(sum))
        .to(application);
    Properties config =
        Task.config(
            "application.id",
            application,
            "bootstrap.servers",
            broker.address,
            "state.dir",
            folder.toString(),
            "group.instance.id",
            "only",
            "windowstore.changelog.additional.retention.ms",
            Long.MAX_VALUE / 2,
            "default.key.serde",
            Serdes.StringSerde.class,
            "default.value.serde",
            Serdes.StringSerde.class);
    if (isOurs) {
      config.put("dsl.store.suppliers.class", BloomeryDslStoreSuppliers.class);
    }
    return new KafkaStreams(builder.build(), config);
  }

  /** Kafka emits only when a record comes, so later records go on until one of them is out. */
  private List<String> output(String application, boolean isOurs) {
    List<String> read = new ArrayList<>();
    try (KafkaStreams streams = rollUp(application, isOurs);
        KafkaConsumer<String, String> output = broker.read(application, 1)) {
      streams.start();
      while (read.stream().noneMatch(line -> line.startsWith(TICK))) {
        long time = MINUTE.toMillis() * (200 + 5 * ticks++);
        broker.sendRecords(Stream.of(new ProducerRecord<>("backlog", 0, time, TICK, "event")));
        output.poll(Duration.ofMillis(200)).forEach(sum -> read.add(sum.key() + "=" + sum.value()));
      }
    }
    return read.stream().filter(line -> !line.startsWith(TICK)).toList();
  }

  /** Deletes an application's state, and counts the records that its next start restores. */
  private long restored(String application, boolean isOurs) throws InterruptedException {
    try (KafkaStreams streams = rollUp(application, isOurs)) {
      streams.cleanUp();
      AtomicLong restored = ClusterTest.countRestored(streams);
      streams.start();
      while (streams.state() != KafkaStreams.State.RUNNING) {
        Thread.sleep(20);
      }
      return restored.get();
    }
  }

  @Test
  void everyEventArrivesInKafkasOrderAndExpiredWindowsAreRestoredOnlyWhereRocksDbsAre()
      throws Exception {
    broker.createTopics(1, "backlog", "ours", "kafkas");
    broker.sendRecords(
        IntStream.range(0, EVENTS)
            .mapToObj(
                i -> new ProducerRecord<>("backlog", 0, 10_000L * i, "user" + i % 3, "event")));

    List<String> ours = output("ours", true);
    assertThat(
            ours.stream()
                .mapToLong(line -> Long.parseLong(line.substring(line.indexOf('=') + 1)))
                .sum())
        .isEqualTo(EVENTS);
    Answers.assertSame(ours, output("kafkas", false));

    assertThat(restored("ours", true) < EVENTS).isEqualTo(KafkaVersion.asksRetention());
    assertThat(restored("kafkas", false) < EVENTS).isEqualTo(KafkaVersion.asksRetention());
  }
}
