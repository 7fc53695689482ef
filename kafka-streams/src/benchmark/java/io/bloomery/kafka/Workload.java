package io.bloomery.kafka;

import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StateStore;

/** One use of state, as calls of the store alone and as an application. Both check every answer. */
interface Workload {
  /** Events are a millisecond apart from here on. */
  long START = 1_700_000_040_000L;

  /** Handles events one by one, with stores that the caller commits and closes. */
  record Handler(List<StateStore> stores, IntConsumer handle) {}

  String name();

  Handler open(Engine engine, Task task, int events);

  /** The topics whose names start with {@code input} must have these records. */
  ProducerRecord<String, String> event(String input, int number);

  Topology topology(Engine engine, String input, String output);

  /** Returns what takes each output in turn, and says whether it was the last. */
  Predicate<ConsumerRecord<String, String>> reader(int events);

  /** Sixteen hex digits, in no order. */
  static String id(long number) {
    return HexFormat.of().toHexDigits(new SplittableRandom(number).nextLong());
  }

  static void check(boolean isRight, int event) {
    if (!isRight) {
      throw new IllegalStateException("a wrong answer for event " + event);
    }
  }
}
