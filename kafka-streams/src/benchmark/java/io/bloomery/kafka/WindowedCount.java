package io.bloomery.kafka;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.logging.Handler;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.state.WindowStore;

/**
 * Counts the events of 500,000 users in tumbling windows of ten minutes, with a grace of an hour.
 */
final class WindowedCount implements Workload {
  private static final int USERS = 500_000;
  private static final Duration SIZE = Duration.ofMinutes(10);
  private static final Duration GRACE = Duration.ofHours(1);

  @Override
  public String name() {
    return "Windowed count";
  }

  private static int user(int event) {
    return new SplittableRandom(event).nextInt(USERS);
  }

  private static long windowOf(int event) {
    return (START + event) / SIZE.toMillis() * SIZE.toMillis();
  }

  /** Returns each event's count, once it is counted itself. */
  private static int[] counts(int events) {
    int[] counts = new int[events];
    int[] byUser = new int[USERS];
    for (int event = 0; event < events; event++) {
      if (windowOf(event) != windowOf(event - 1)) {
        Arrays.fill(byUser, 0);
      }
      counts[event] = ++byUser[user(event)];
    }
    return counts;
  }

  @Override
  public Handler open(Engine engine, Task task, int events) {
    WindowStore<Bytes, byte[]> store = task.open(engine.windows("counts", SIZE, GRACE, false));
    int[] expected = counts(events);
    return new Handler(
        List.of(store),
        event -> {
          Bytes user = Task.key(Workload.id(user(event)));
          byte[] old = store.fetch(user, windowOf(event));
          long count = 1 + (old == null ? 0 : ByteBuffer.wrap(old).getLong());
          Workload.check(count == expected[event], event);
          store.put(
              user,
              ByteBuffer.allocate(16).putLong(count).putLong(START + event).array(),
              windowOf(event));
        });
  }

  @Override
  public ProducerRecord<String, String> event(String input, int number) {
    return new ProducerRecord<>(input, 0, START + number, Workload.id(user(number)), "event");
  }

  @Override
  public Topology topology(Engine engine, String input, String output) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(input, Consumed.with(Serdes.String(), Serdes.String()))
        .groupByKey()
        .windowedBy(TimeWindows.ofSizeAndGrace(SIZE, GRACE))
        .count()
        .toStream((window, count) -> window.key())
        .mapValues(count -> Long.toString(count))
        .to(output, Produced.with(Serdes.String(), Serdes.String()));
    return builder.build();
  }

  /**
   * Kafka's cache leaves out some counts. One that comes has the time of the event that made it.
   */
  @Override
  public Predicate<ConsumerRecord<String, String>> reader(int events) {
    int[] expected = counts(events);
    return output -> {
      int event = (int) (output.timestamp() - START);
      Workload.check(Integer.parseInt(output.value()) == expected[event], event);
      return event == events - 1;
    };
  }
}
