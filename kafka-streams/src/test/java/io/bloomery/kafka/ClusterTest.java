package io.bloomery.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.kafka.example.Deduplicator;
import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.apache.kafka.streams.query.KeyQuery;
import org.apache.kafka.streams.query.StateQueryRequest;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.apache.kafka.streams.state.ReadOnlySessionStore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Applications against a real broker, under exactly-once. */
@Timeout(180)
@ExtendWith(SharedBroker.class)
class ClusterTest {
  private static final int PARTITIONS = 4;
  private static final long START = 1_700_000_040_000L;

  @TempDir static Path folder;
  private final Broker broker;

  ClusterTest(Broker broker) {
    this.broker = broker;
  }

  private static Stream<String> ids(int from, int to) {
    return IntStream.range(from, to).mapToObj(id -> "id" + id);
  }

  private static void readUntil(
      KafkaConsumer<String, String> output, List<String> read, BooleanSupplier isDone) {
    while (!isDone.getAsBoolean()) {
      output.poll(Duration.ofMillis(50)).forEach(record -> read.add(record.key()));
    }
  }

  private static List<String> settings(String application, String instance) {
    return List.of(
        "application.id=" + application,
        "state.dir=" + folder.resolve(instance),
        "processing.guarantee=exactly_once_v2",
        "session.timeout.ms=5000",
        "heartbeat.interval.ms=300",
        "transaction.timeout.ms=8000",
        "acceptable.recovery.lag=100000000",
        "bloomery.memtable.bytes=50000");
  }

  private Process startInstance(String name) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(broker.address, "events", "firsts"));
    arguments.addAll(settings("failover", name));
    return start(Deduplicator.class, arguments, name);
  }

  private static Process start(Class<?> main, List<String> arguments, String name)
      throws IOException {
    return ClassPaths.java(ClassPaths.withoutRocksDb(), main.getName(), arguments)
        .redirectOutput(folder.resolve(name + ".txt").toFile())
        .start();
  }

  /** Counts the partitions in which an instance has flushed a table. */
  private static long busyPartitions(String instance) {
    return IntStream.range(0, PARTITIONS)
        .mapToObj(
            partition ->
                folder
                    .resolve(instance + "/failover/0_" + partition + "/bloomery/seen/store")
                    .toFile()
                    .list())
        .filter(names -> names != null && Stream.of(names).anyMatch(name -> name.endsWith(".sst")))
        .count();
  }

  @Tag("newest-only")
  @Test
  void afterAKillTheOtherInstanceTakesOverWithNoLostOrRepeatedId() throws Exception {
    broker.createTopics(PARTITIONS, "events", "firsts");
    Process doomed = startInstance("doomed");
    Process survivor = startInstance("survivor");
    AtomicBoolean isSending = new AtomicBoolean(true);
    AtomicInteger sent = new AtomicInteger();
    List<String> read = Collections.synchronizedList(new ArrayList<>());
    Random random = new Random(1);
    Stream<String> stream =
        Stream.generate(
            () -> {
              // On a busy machine, a sender that did not wait would leave the instances ever
              // further behind.
              do {
                LockSupport.parkNanos(100_000);
              } while (isSending.get() && sent.get() > read.size() + 3000);
              return "id"
                  + (random.nextInt(10) == 0 && sent.get() > 0
                      ? random.nextInt(sent.get())
                      : sent.getAndIncrement());
            });
    CompletableFuture<Void> sender =
        CompletableFuture.runAsync(
            () -> broker.send("events", stream.takeWhile(id -> isSending.get())));
    try (KafkaConsumer<String, String> output = broker.read("firsts", PARTITIONS)) {
      readUntil(
          output, read, () -> busyPartitions("doomed") >= 2 && busyPartitions("survivor") >= 2);
      assertThat(doomed.isAlive() && survivor.isAlive()).isTrue();
      doomed.destroyForcibly().waitFor();
      int atKill = sent.get();
      readUntil(output, read, () -> sent.get() > atKill + 2000);
      isSending.set(false);
      sender.get();
      // Every id again, and then new ones, which are the last in each partition.
      int total = sent.get() + 100;
      broker.send("events", ids(0, total));
      List<String> last = ids(total - 100, total).toList();
      readUntil(output, read, () -> new HashSet<>(read).containsAll(last));

      assertThat(busyPartitions("survivor")).isEqualTo(PARTITIONS);
      assertThat(read.size()).isEqualTo(total);
      assertThat(new HashSet<>(read)).isEqualTo(ids(0, total).collect(Collectors.toSet()));
    } finally {
      isSending.set(false);
      doomed.destroyForcibly().waitFor();
      survivor.destroyForcibly().waitFor();
    }
  }

  @Test
  void aCleanRestartReplaysNothingAndADamagedStoreIsRestored() throws Exception {
    broker.createTopics(1, "in", "out");
    List<String> read = new ArrayList<>();
    try (KafkaConsumer<String, String> output = broker.read("out", 1)) {
      assertThat(runUntil(3000, output, read)).isZero();
      assertThat(runUntil(3100, output, read)).isZero();
      Files.writeString(folder.resolve("only/restart/0_0/bloomery/seen/store/MANIFEST"), "damaged");
      assertThat(runUntil(3200, output, read)).isEqualTo(3100);
    }
    assertThat(read).isEqualTo(ids(0, 3200).toList());
  }

  static AtomicLong countRestored(KafkaStreams streams) {
    AtomicLong restored = new AtomicLong();
    streams.setGlobalStateRestoreListener(
        new StateRestoreListener() {
          @Override
          public void onRestoreStart(TopicPartition partition, String store, long from, long to) {}

          @Override
          public void onBatchRestored(
              TopicPartition partition, String store, long offset, long rows) {
            restored.addAndGet(rows);
          }

          @Override
          public void onRestoreEnd(TopicPartition partition, String store, long rows) {}
        });
    return restored;
  }

  /** A thousand users click in turn, ten times a second in all. */
  private static ProducerRecord<String, String> click(int number) {
    return new ProducerRecord<>(
        "clicks", 0, START + 100L * number, "user" + number % 1000, "click");
  }

  /** Reads counts until they are exactly those of so many clicks. */
  private static void awaitCounts(
      KafkaConsumer<String, String> output, Map<String, Long> counts, int clicks) {
    Map<String, Long> expected = new HashMap<>();
    for (int number = 0; number < clicks; number++) {
      ProducerRecord<String, String> click = click(number);
      expected.merge(
          "minute " + click.key() + " " + click.timestamp() / 60_000 * 60_000, 1L, Long::sum);
      expected.merge(
          "visit " + click.key() + " " + click(number % 1000).timestamp(), 1L, Long::sum);
    }
    while (!counts.equals(expected)) {
      output
          .poll(Duration.ofMillis(50))
          .forEach(count -> counts.put(count.key(), Long.valueOf(count.value())));
      counts.forEach(
          (window, count) ->
              assertThat(count).as(window).isLessThanOrEqualTo(expected.getOrDefault(window, 0L)));
    }
  }

  @Test
  void aWindowedApplicationTakesOverFromRocksDbAndSurvivesAKill() throws Exception {
    broker.createTopics(1, "clicks", "counts");
    List<String> settings = new ArrayList<>(settings("windows", "windows"));
    settings.addAll(
        List.of(
            "bootstrap.servers=" + broker.address,
            "group.instance.id=only",
            "enable.transactional.statestores=true"));
    Properties config = new Properties();
    config.load(new StringReader(String.join("\n", settings)));
    Map<String, Long> counts = new HashMap<>();
    try (KafkaConsumer<String, String> output = broker.read("counts", 1)) {
      broker.sendRecords(IntStream.range(0, 2000).mapToObj(ClusterTest::click));
      try (KafkaStreams onRocksDb = WindowedCounts.on(config)) {
        onRocksDb.start();
        awaitCounts(output, counts, 2000);
      }

      config.put("dsl.store.suppliers.class", BloomeryDslStoreSuppliers.class.getName());
      settings.add("dsl.store.suppliers.class=" + BloomeryDslStoreSuppliers.class.getName());
      Process doomed = start(WindowedCounts.class, settings, "windows");
      try {
        broker.sendRecords(IntStream.range(2000, 12_000).mapToObj(ClusterTest::click));
        awaitCounts(output, counts, 12_000);
        broker.sendRecords(IntStream.range(12_000, 16_000).mapToObj(ClusterTest::click));
        assertThat(doomed.isAlive()).isTrue();
      } finally {
        doomed.destroyForcibly().waitFor();
      }

      broker.sendRecords(IntStream.range(16_000, 17_000).mapToObj(ClusterTest::click));
      try (KafkaStreams restarted = WindowedCounts.on(config)) {
        AtomicLong restored = countRestored(restarted);
        restarted.start();
        awaitCounts(output, counts, 17_000);

        // Before 4.4 Kafka has no transactional stores, and restores all: two records a click at
        // least.
        assertThat(restored.get() < 12_000)
            .isEqualTo(KafkaVersion.hasTransactionalStores(Utils.propsToMap(config)));
        ReadOnlySessionStore<String, Long> visits =
            restarted.store(
                StoreQueryParameters.fromNameAndType("visits", QueryableStoreTypes.sessionStore()));
        assertThat(Answers.show(visits.fetch("user0"))).endsWith("=17");
      }
    }
  }

  /** Sends so many ids, old ones too, through a new instance, and returns the rows it restored. */
  private long runUntil(int ids, KafkaConsumer<String, String> output, List<String> read)
      throws Exception {
    Properties config =
        Task.config("bootstrap.servers", broker.address, "group.instance.id", "only");
    config.load(new StringReader(String.join("\n", settings("restart", "only"))));

    broker.send("in", ids(0, ids));
    AtomicLong restored;
    try (KafkaStreams streams =
        new KafkaStreams(
            Deduplicator.topology("in", "out", BloomeryStores.keyValueStore("seen")), config)) {
      restored = countRestored(streams);
      streams.start();
      readUntil(output, read, () -> read.contains("id" + (ids - 1)));

      ReadOnlyKeyValueStore<byte[], Long> seen =
          streams.store(
              StoreQueryParameters.fromNameAndType("seen", QueryableStoreTypes.keyValueStore()));
      assertThat(seen.get(Task.bytes("id0"))).isPositive();
      assertThat(
              streams
                  .query(
                      StateQueryRequest.inStore("seen")
                          .withQuery(KeyQuery.<byte[], Long>withKey(Task.bytes("id0"))))
                  .getOnlyPartitionResult()
                  .getResult())
          .isEqualTo(seen.get(Task.bytes("id0")));
      assertThat(streams.metrics().keySet())
          .anyMatch(name -> name.name().equals("filter-checks-total"));
    }
    return restored.get();
  }
}
