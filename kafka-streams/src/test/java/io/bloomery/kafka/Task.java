package io.bloomery.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.CommitCallback;
import org.apache.kafka.streams.processor.StateRestoreCallback;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.StateRestoreCallbackAdapter;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreSupplier;
import org.apache.kafka.streams.state.internals.OffsetCheckpoint;

/** What a task gives its store, without a broker. It can open either engine. */
final class Task {
  static final TopicPartition CHANGELOG = new TopicPartition("changelog", 0);

  /** A store of this name never has a changelog. */
  static final String UNLOGGED = "unlogged";

  final MockProcessorContext<Object, Object> context;

  /** Settings that Kafka does not check. */
  final Map<String, Object> overrides = new HashMap<>();

  boolean hasChangelog = true;
  private StateRestoreCallback restorer;
  private CommitCallback beforeCheckpoint;

  Task(Path folder, Object... settings) {
    this(new TaskId(0, 0), folder, settings);
  }

  Task(TaskId id, Path folder, Object... settings) {
    folder.toFile().mkdirs();
    context = new MockProcessorContext<>(config(settings), id, folder.toFile());
  }

  /** Takes names and values in turn. */
  static Properties config(Object... settings) {
    Properties config = new Properties();
    for (int i = 0; i < settings.length; i += 2) {
      config.put(settings[i], settings[i + 1]);
    }
    return config;
  }

  static Bytes key(String text) {
    return Bytes.wrap(bytes(text));
  }

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  KeyValueStore<Bytes, byte[]> open() {
    return open(BloomeryStores.keyValueStore("rows"));
  }

  <S extends StateStore> S open(StoreSupplier<S> supplier) {
    S store = supplier.get();
    StateStoreContext plain = context.getStateStoreContext();
    Object internal =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {InternalProcessorContext.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "changelogFor" ->
                      hasChangelog && !arguments[0].equals(UNLOGGED) ? CHANGELOG.topic() : null;
                  case "register" -> {
                    restorer = (StateRestoreCallback) arguments[1];
                    beforeCheckpoint = arguments.length > 2 ? (CommitCallback) arguments[2] : null;
                    yield null;
                  }
                  case "appConfigs" -> {
                    Map<String, Object> configs = new HashMap<>(plain.appConfigs());
                    configs.putAll(overrides);
                    yield configs;
                  }
                  case "recordMetadata" -> context.recordMetadata();
                  case "currentSystemTimeMs" -> System.currentTimeMillis();
                  default ->
                      StateStoreContext.class
                          .getMethod(method.getName(), method.getParameterTypes())
                          .invoke(plain, arguments);
                });
    store.init((StateStoreContext) internal, store);
    return store;
  }

  OffsetCheckpoint checkpointFile() {
    return new OffsetCheckpoint(new File(context.stateDir(), ".checkpoint"));
  }

  /** Commits the store that was opened last, as the version on the class path does. */
  @SuppressWarnings("deprecation")
  void commit(StateStore store, long offset) throws IOException {
    Map<TopicPartition, Long> offsets = hasChangelog ? Map.of(CHANGELOG, offset) : Map.of();
    if (KafkaVersion.storesKeepOffsets()) {
      store.commit(offsets);
      beforeCheckpoint.onCommit();
    } else {
      store.flush();
      beforeCheckpoint.onCommit();
      checkpointFile().write(offsets);
    }
  }

  /** Returns where Kafka would restore a store that has just opened from, or -1 for the start. */
  long offsetOf(StateStore store) throws IOException {
    Long offset =
        KafkaVersion.storesKeepOffsets()
            ? store.committedOffset(CHANGELOG)
            : checkpointFile().read().get(CHANGELOG);
    return offset == null ? -1 : Math.max(-1, offset);
  }

  void restoreRecords(Collection<ConsumerRecord<byte[], byte[]>> records) {
    StateRestoreCallbackAdapter.adapt(restorer).restoreBatch(records);
  }

  void restore(List<KeyValue<Bytes, byte[]>> rows) {
    restore(rows, 0);
  }

  void restore(List<KeyValue<Bytes, byte[]>> rows, long time) {
    restoreRecords(
        rows.stream()
            .map(
                row ->
                    new ConsumerRecord<>(
                        CHANGELOG.topic(),
                        0,
                        0,
                        time,
                        TimestampType.CREATE_TIME,
                        0,
                        0,
                        row.key.get(),
                        row.value,
                        new RecordHeaders(),
                        Optional.empty()))
            .toList());
  }

  double metric(String name) {
    return context.metrics().metrics().entrySet().stream()
        .filter(metric -> metric.getKey().name().equals(name))
        .mapToDouble(metric -> (Double) metric.getValue().metricValue())
        .sum();
  }
}
