package io.bloomery.kafka;

import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.logging.Handler;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.state.WindowStore;
import org.apache.kafka.streams.state.WindowStoreIterator;

/**
 * Joins orders with payments of 100 bytes each, within ten minutes. They take turns. Nine payments
 * in ten are for an order of the last five minutes, and the rest are for none.
 */
final class StreamJoin implements Workload {
  private static final Duration WITHIN = Duration.ofMinutes(10);
  private static final Duration GRACE = Duration.ofMinutes(1);
  private static final int LONGEST_WAIT = 300_000;

  @Override
  public String name() {
    return "Stream join";
  }

  private static boolean isMatch(int event) {
    return event % 2 == 1 && event % 20 != 1;
  }

  private static String order(int event) {
    return Workload.id(
        isMatch(event)
            ? event - 1 - 2 * new SplittableRandom(event).nextInt(Math.min(event, LONGEST_WAIT) / 2)
            : event);
  }

  /** Random text, like the ids and amounts of a real record. */
  private static String value(int event) {
    byte[] bytes = new byte[75];
    new SplittableRandom(event).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }

  @Override
  public Handler open(Engine engine, Task task, int events) {
    List<WindowStore<Bytes, byte[]>> sides =
        Stream.of("orders", "payments")
            .map(name -> task.open(engine.windows(name, WITHIN.multipliedBy(2), GRACE, true)))
            .toList();
    return new Handler(
        List.copyOf(sides),
        event -> {
          Bytes order = Task.key(order(event));
          long time = START + event;
          sides.get(event % 2).put(order, Task.bytes(value(event)), time);
          int matches = 0;
          try (WindowStoreIterator<byte[]> others =
              sides
                  .get(1 - event % 2)
                  .fetch(order, time - WITHIN.toMillis(), time + WITHIN.toMillis())) {
            for (; others.hasNext(); others.next()) {
              matches++;
            }
          }
          Workload.check(matches == (isMatch(event) ? 1 : 0), event);
        });
  }

  @Override
  public ProducerRecord<String, String> event(String input, int number) {
    return new ProducerRecord<>(
        number % 2 == 0 ? input : input + "-other",
        0,
        START + number,
        order(number),
        value(number));
  }

  @Override
  public Topology topology(Engine engine, String input, String output) {
    StreamsBuilder builder = new StreamsBuilder();
    Serde<String> text = Serdes.String();
    builder.stream(input, Consumed.with(text, text))
        .join(
            builder.stream(input + "-other", Consumed.with(text, text)),
            (order, payment) -> payment,
            JoinWindows.ofTimeDifferenceAndGrace(WITHIN, GRACE),
            StreamJoined.with(text, text, text))
        .to(output, Produced.with(text, text));
    return builder.build();
  }

  @Override
  public Predicate<ConsumerRecord<String, String>> reader(int events) {
    long[] left = {IntStream.range(0, events).filter(StreamJoin::isMatch).count()};
    return output -> {
      int event = (int) (output.timestamp() - START);
      Workload.check(isMatch(event) && output.value().equals(value(event)), event);
      return --left[0] == 0;
    };
  }
}
