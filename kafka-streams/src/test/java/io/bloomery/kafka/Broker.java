package io.bloomery.kafka;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * A real single-node KRaft broker, bound to loopback. It has a JVM of its own, so that it is of the
 * newest version whichever one the clients have.
 */
final class Broker implements AutoCloseable {
  final String address = "127.0.0.1:" + freePort();
  private final Process server;

  /** A short-lived broker starts sooner without the optimising compiler. */
  Broker(Path folder, boolean isShortLived) throws IOException {
    String controller = "127.0.0.1:" + freePort();
    Path file =
        Files.writeString(
            folder.resolve("broker.properties"),
            """
            node.id=1
            process.roles=broker,controller
            listeners=PLAINTEXT://%s,CONTROLLER://%s
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@%2$s
            log.dirs=%s
            offsets.topic.num.partitions=1
            offsets.topic.replication.factor=1
            transaction.state.log.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.abort.timed.out.transaction.cleanup.interval.ms=500
            group.initial.rebalance.delay.ms=0
            group.min.session.timeout.ms=1000
            log.cleaner.dedupe.buffer.size=4000000
            log.retention.ms=-1
            """
                .formatted(address, controller, folder.resolve("logs")));
    Path target = Path.of(System.getProperty("kafka.target", "target"));
    List<String> classPath =
        List.of(
            target.resolve("test-classes").toString(),
            Files.readString(target.resolve("classpath")));
    ProcessBuilder command =
        ClassPaths.java(classPath, "io.bloomery.kafka.BrokerMain", List.of(file.toString()));
    if (!isShortLived) {
      command.command().remove(ClassPaths.QUICK_START);
    }
    server = command.start();
    BufferedReader output = server.inputReader();
    List<String> lines = new ArrayList<>();
    for (String line = output.readLine();
        !BrokerMain.READY.equals(line);
        line = output.readLine()) {
      if (line == null) {
        throw new IOException("the broker did not start: " + String.join("\n", lines));
      }
      lines.add(line);
    }
    Thread drain = new Thread(() -> output.lines().forEach(System.err::println));
    drain.setDaemon(true);
    drain.start();
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  void createTopics(int partitions, String... names) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
      admin
          .createTopics(
              Stream.of(names).map(name -> new NewTopic(name, partitions, (short) 1)).toList())
          .all()
          .get();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Callers wait for every key at the other end.
  void sendRecords(Stream<ProducerRecord<String, String>> records) {
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(
            // A new topic may refuse the first batch. If it then took the second, the first would
            // be retried for minutes.
            Map.of("bootstrap.servers", address, "max.in.flight.requests.per.connection", 1),
            new StringSerializer(),
            new StringSerializer())) {
      records.forEach(producer::send);
    }
  }

  void send(String topic, Stream<String> keys) {
    sendRecords(keys.map(key -> new ProducerRecord<>(topic, key, "event")));
  }

  /** Returns a reader of a topic's committed records, from its start. */
  KafkaConsumer<String, String> read(String topic, int partitions) {
    KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                address,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest"),
            new StringDeserializer(),
            new StringDeserializer());
    consumer.assign(
        IntStream.range(0, partitions)
            .mapToObj(partition -> new TopicPartition(topic, partition))
            .toList());
    return consumer;
  }

  @Override
  public void close() {
    server.destroyForcibly().onExit().join();
  }
}
