package io.bloomery.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What reaches the output topic of a real broker, across kills and moves, under each guarantee. */
@Timeout(180)
@ExtendWith(SharedBroker.class)
class GuaranteeTest {
  private static final KeyValueBytesStoreSupplier OURS = BloomeryStores.keyValueStore("seen");
  private static final KeyValueBytesStoreSupplier KAFKAS = Stores.persistentKeyValueStore("seen");
  private static final String TRANSACTIONAL = "transactional";

  private final Broker broker;
  private final Properties config = new Properties();
  private final List<String> read = new ArrayList<>();
  private KafkaConsumer<String, String> output;
  private int sent;

  @TempDir Path folder;

  GuaranteeTest(Broker broker) {
    this.broker = broker;
  }

  static List<String> guarantees() {
    List<String> names = new ArrayList<>(List.of("at_least_once", "exactly_once_v2"));
    if (System.getProperty("kafka.version").startsWith("3.")) {
      names.addAll(List.of("exactly_once", "exactly_once_beta"));
    }
    if (KafkaVersion.hasTransactionalStores(Map.of("enable.transactional.statestores", true))) {
      names.add(TRANSACTIONAL);
    }
    return names;
  }

  private void create(String name, String guarantee) throws Exception {
    String application = name + "-" + guarantee.replace('_', '-');
    broker.createTopics(1, application, application + "-out");
    output = broker.read(application + "-out", 1);
    boolean isTransactional = guarantee.equals(TRANSACTIONAL);
    config.putAll(
        Task.config(
            "application.id",
            application,
            "bootstrap.servers",
            broker.address,
            "state.dir",
            folder.toString(),
            "group.instance.id",
            "only",
            "processing.guarantee",
            isTransactional ? "exactly_once_v2" : guarantee,
            "enable.transactional.statestores",
            "" + isTransactional));
  }

  @AfterEach
  void closeOutput() {
    output.close();
  }

  private void send(int ids) {
    broker.send(
        config.getProperty("application.id"),
        IntStream.range(sent, sent + ids).mapToObj(id -> "id" + id));
    sent += ids;
  }

  /**
   * Runs until the last id is out, closes, and returns the number of records that were restored.
   */
  private long runOn(KeyValueBytesStoreSupplier store) {
    try (KafkaStreams streams = Tally.on(store, config)) {
      AtomicLong restored = ClusterTest.countRestored(streams);
      streams.start();
      while (read.isEmpty() || !read.get(read.size() - 1).startsWith("id" + (sent - 1) + "=")) {
        assertThat(streams.state().hasStartedOrFinishedShuttingDown()).isFalse();
        output.poll(Duration.ofMillis(50)).forEach(out -> read.add(out.key() + "=" + out.value()));
      }
      return restored.get();
    }
  }

  /** Kills a run near the end of its input, before it has committed any of it. */
  private void runAndKill() throws Exception {
    List<String> settings = new ArrayList<>();
    config.forEach((name, value) -> settings.add(name + "=" + value));
    settings.addAll(
        List.of(
            "die.at=id" + (sent - 100),
            "commit.interval.ms=60000",
            "producer.transaction.timeout.ms=90000"));
    if (config.get("processing.guarantee").equals("at_least_once")) {
      // Its output is still waiting to be sent.
      settings.addAll(List.of("linger.ms=60000", "batch.size=1000000"));
    }
    Process doomed =
        ClassPaths.java(ClassPaths.withoutRocksDb(), Tally.class.getName(), settings)
            .redirectOutput(folder.resolve("doomed.txt").toFile())
            .start();
    try {
      assertThat(doomed.waitFor()).isEqualTo(Tally.KILLED);
    } finally {
      doomed.destroyForcibly();
    }
  }

  private void assertEachIdIsOutOnceWithItsCount() {
    Answers.assertSame(
        read, IntStream.range(0, sent).mapToObj(id -> "id" + id + "=" + (id + 1)).toList());
  }

  @ParameterizedTest
  @MethodSource("guarantees")
  void aKillLosesNoOutputAndCountsNothingTwice(String guarantee) throws Exception {
    create("kill", guarantee);
    send(2000);
    runOn(OURS);
    send(3100);
    runAndKill();
    long restored = runOn(OURS);

    assertEachIdIsOutOnceWithItsCount();
    assertThat(restored).isEqualTo(guarantee.startsWith("exactly_once") ? 2 * 2000 : 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"at_least_once", "exactly_once_v2"})
  void aMoveFromRocksDbAndBackNeedsNoStepEvenAfterAKill(String guarantee) throws Exception {
    create("move", guarantee);
    for (KeyValueBytesStoreSupplier store : List.of(KAFKAS, OURS, KAFKAS, OURS)) {
      send(300);
      runOn(store);
    }
    send(300);
    runAndKill();
    runOn(KAFKAS);

    assertEachIdIsOutOnceWithItsCount();
  }
}
