package io.bloomery.kafka;

import io.bloomery.kafka.example.Deduplicator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.logging.Handler;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.state.KeyValueStore;

/** A get for each id, and a put for the 90% that are new. */
final class Deduplication implements Workload {
  @Override
  public String name() {
    return "De-duplication";
  }

  private static boolean isRepeat(int event) {
    return event % 10 == 9;
  }

  /** A repeat is of any earlier event. */
  private static String id(int event) {
    return isRepeat(event) ? id(new SplittableRandom(event).nextInt(event)) : Workload.id(event);
  }

  @Override
  public Handler open(Engine engine, Task task, int events) {
    KeyValueStore<Bytes, byte[]> store = task.open(engine.keyValues("seen"));
    byte[] time = new byte[Long.BYTES];
    return new Handler(
        List.of(store),
        event -> {
          Bytes id = Task.key(id(event));
          boolean isNew = store.get(id) == null;
          Workload.check(isNew != isRepeat(event), event);
          if (isNew) {
            store.put(id, time);
          }
        });
  }

  @Override
  public ProducerRecord<String, String> event(String input, int number) {
    return new ProducerRecord<>(input, 0, START + number, id(number), "event");
  }

  @Override
  public Topology topology(Engine engine, String input, String output) {
    return Deduplicator.topology(input, output, engine.keyValues("seen"));
  }

  @Override
  public Predicate<ConsumerRecord<String, String>> reader(int events) {
    int[] next = {0};
    return output -> {
      Workload.check(output.key().equals(id(next[0])), next[0]);
      next[0] += isRepeat(next[0] + 1) ? 2 : 1;
      return next[0] >= events;
    };
  }
}
