package io.bloomery.kafka;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.processor.StateStore;

/**
 * Three uses of state, on Bloomery and on Kafka's RocksDB store in turns. Arguments keep only the
 * rows whose titles have those words.
 */
final class Benchmark {
  private static final int STORE_EVENTS = 3_000_000;
  private static final int STREAM_EVENTS = 600_000;
  private static final int EVENTS_PER_COMMIT = 100_000;
  private static final int ROUNDS = Integer.getInteger("rounds", 3);

  private static final List<Workload> WORKLOADS =
      List.of(new Deduplication(), new WindowedCount(), new StreamJoin());

  private interface Trial {
    double eventsPerSecond(Engine engine, Path folder) throws Exception;
  }

  private Benchmark() {}

  public static void main(String[] args) throws Exception {
    Predicate<String> isWanted = title -> Stream.of(args).allMatch(title::contains);
    Path scratch = Files.createTempDirectory("bloomery-kafka-");
    try {
      System.out.println(
          Stream.of(Engine.values())
              .map(engine -> engine.title)
              .collect(
                  Collectors.joining(
                      " | ",
                      "| Events a second | ",
                      " | Against the better |\n|---|--:|--:|--:|--:|")));
      for (Workload workload : WORKLOADS) {
        String title = workload.name() + ", store alone";
        if (isWanted.test(title)) {
          compare(title, scratch, (engine, folder) -> storeAlone(workload, engine, folder));
        }
      }
      for (Workload workload : WORKLOADS) {
        String title = workload.name() + ", end to end";
        if (isWanted.test(title)) {
          try (Broker broker = new Broker(Files.createTempDirectory(scratch, "broker"), false)) {
            broker.createTopics(1, "events", "events-other");
            broker.sendRecords(
                IntStream.range(0, STREAM_EVENTS)
                    .mapToObj(event -> workload.event("events", event)));
            compare(title, scratch, (engine, folder) -> endToEnd(workload, broker, engine, folder));
          }
        }
      }
    } finally {
      Utils.delete(scratch.toFile());
    }
  }

  private static void compare(String title, Path scratch, Trial trial) throws Exception {
    Map<Engine, double[]> rates = new EnumMap<>(Engine.class);
    for (int round = 0; round < ROUNDS; round++) {
      // Each round starts with another engine, since the first also warms up the JVM and the
      // broker.
      List<Engine> order = new ArrayList<>(List.of(Engine.values()));
      Collections.rotate(order, -round);
      for (Engine engine : order) {
        Path folder = Files.createTempDirectory(scratch, "trial");
        rates.computeIfAbsent(engine, absent -> new double[ROUNDS])[round] =
            trial.eventsPerSecond(engine, folder);
        Utils.delete(folder.toFile());
      }
    }
    rates.values().forEach(Arrays::sort);
    double better =
        Math.max(
            rates.get(Engine.ROCKSDB)[ROUNDS / 2], rates.get(Engine.ROCKSDB_FILTERED)[ROUNDS / 2]);
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %.2f |%n",
        title,
        rates.values().stream().map(Benchmark::show).collect(Collectors.joining(" | ")),
        rates.get(Engine.BLOOMERY)[ROUNDS / 2] / better);
  }

  private static String show(double[] sorted) {
    return String.format(
        Locale.ROOT, "%,.0f (%,.0f–%,.0f)", sorted[ROUNDS / 2], sorted[0], sorted[ROUNDS - 1]);
  }

  private static double storeAlone(Workload workload, Engine engine, Path folder) {
    Workload.Handler handler =
        workload.open(engine, new Task(folder, engine.setting()), STORE_EVENTS);
    long start = System.nanoTime();
    for (int event = 0; event < STORE_EVENTS; event++) {
      handler.handle().accept(event);
      if ((event + 1) % EVENTS_PER_COMMIT == 0) {
        for (StateStore store : handler.stores()) {
          store.commit(Map.of(Task.CHANGELOG, (long) event));
        }
      }
    }
    handler.stores().forEach(StateStore::close);
    return STORE_EVENTS * 1e9 / (System.nanoTime() - start);
  }

  /** Times from the first committed output to the last. */
  private static double endToEnd(Workload workload, Broker broker, Engine engine, Path folder)
      throws Exception {
    String name = folder.getFileName().toString();
    broker.createTopics(1, name);
    Properties config =
        Task.config(
            "bootstrap.servers",
            broker.address,
            "application.id",
            name,
            "state.dir",
            folder.toString(),
            "processing.guarantee",
            "exactly_once_v2");
    config.putAll(Task.config(engine.setting()));
    Predicate<ConsumerRecord<String, String>> isLast = workload.reader(STREAM_EVENTS);
    try (KafkaStreams streams =
            new KafkaStreams(workload.topology(engine, "events", name), config);
        KafkaConsumer<String, String> output = broker.read(name, 1)) {
      streams.start();
      long start = 0;
      while (true) {
        for (ConsumerRecord<String, String> record : output.poll(Duration.ofMillis(100))) {
          start = start == 0 ? System.nanoTime() : start;
          if (isLast.test(record)) {
            return STREAM_EVENTS * 1e9 / (System.nanoTime() - start);
          }
        }
      }
    }
  }
}
