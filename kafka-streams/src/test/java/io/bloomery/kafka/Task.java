package io.bloomery.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.StateRestoreCallback;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.StateRestoreCallbackAdapter;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreSupplier;

/** What a task gives its store, without a broker. It can open either engine. */
final class Task {
  static final TopicPartition CHANGELOG = new TopicPartition("changelog", 0);

  final MockProcessorContext<Object, Object> context;
  boolean hasChangelog = true;
  private StateRestoreCallback restorer;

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
                  case "changelogFor" -> hasChangelog ? CHANGELOG.topic() : null;
                  case "register" -> {
                    restorer = (StateRestoreCallback) arguments[1];
                    yield null;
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

  void restore(List<KeyValue<Bytes, byte[]>> rows) {
    restore(rows, 0);
  }

  void restore(List<KeyValue<Bytes, byte[]>> rows, long time) {
    StateRestoreCallbackAdapter.adapt(restorer)
        .restoreBatch(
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
