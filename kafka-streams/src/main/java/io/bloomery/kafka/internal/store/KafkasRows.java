package io.bloomery.kafka.internal.store;

import java.lang.reflect.Proxy;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.state.KeyValueIterator;

/** Reads the files that one of Kafka's own stores has left in a task's directory. */
final class KafkasRows {
  private KafkasRows() {}

  /** Opens {@code kafkas} without making it known to the task, and hands over each of its rows. */
  static <S extends StateStore> void forEach(
      S kafkas,
      StateStoreContext context,
      Function<S, KeyValueIterator<Windowed<Bytes>, byte[]>> all,
      BiConsumer<Windowed<Bytes>, byte[]> action) {
    Object unregistered =
        Proxy.newProxyInstance(
            StateStore.class.getClassLoader(),
            new Class<?>[] {InternalProcessorContext.class},
            (proxy, method, arguments) ->
                method.getName().equals("register") ? null : method.invoke(context, arguments));
    kafkas.init((StateStoreContext) unregistered, kafkas);
    try (KeyValueIterator<Windowed<Bytes>, byte[]> rows = all.apply(kafkas)) {
      rows.forEachRemaining(row -> action.accept(row.key, row.value));
    } finally {
      kafkas.close();
    }
  }
}
