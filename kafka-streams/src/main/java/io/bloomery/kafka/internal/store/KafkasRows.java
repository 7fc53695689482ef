package io.bloomery.kafka.internal.store;

import java.lang.reflect.Proxy;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.state.KeyValueIterator;

/** Reads the files that one of Kafka's own stores has left in a task's directory. */
final class KafkasRows {
  private KafkasRows() {}

  /**
   * Opens {@code kafkas} without making it known to the task, hands over each of its rows, and
   * returns its position.
   */
  static <S extends StateStore, K> Position forEach(
      S kafkas,
      StateStoreContext context,
      Function<S, KeyValueIterator<K, byte[]>> all,
      BiConsumer<K, byte[]> action) {
    Object unregistered =
        Proxy.newProxyInstance(
            StateStore.class.getClassLoader(),
            new Class<?>[] {InternalProcessorContext.class},
            (proxy, method, arguments) ->
                method.getName().equals("register") ? null : method.invoke(context, arguments));
    kafkas.init((StateStoreContext) unregistered, kafkas);
    try (KeyValueIterator<K, byte[]> rows = all.apply(kafkas)) {
      rows.forEachRemaining(row -> action.accept(row.key, row.value));
      return kafkas.getPosition();
    } finally {
      kafkas.close();
    }
  }
}
