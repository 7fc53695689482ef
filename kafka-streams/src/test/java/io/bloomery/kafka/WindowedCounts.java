package io.bloomery.kafka;

import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;

/** Counts each key's events by the minute and by the session. */
final class WindowedCounts {
  private WindowedCounts() {}

  static KafkaStreams on(Properties config) {
    StreamsBuilder builder = new StreamsBuilder();
    KGroupedStream<String, String> events =
        builder.stream("clicks", Consumed.with(Serdes.String(), Serdes.String())).groupByKey();
    Duration hour = Duration.ofHours(1);
    publish(
        events
            .windowedBy(TimeWindows.ofSizeAndGrace(Duration.ofMinutes(1), hour))
            .count(Materialized.as("minutes")),
        "minute");
    publish(
        events
            .windowedBy(SessionWindows.ofInactivityGapAndGrace(hour, hour))
            .count(Materialized.as("visits")),
        "visit");
    return new KafkaStreams(builder.build(), config);
  }

  private static void publish(KTable<Windowed<String>, Long> counts, String kind) {
    counts
        .toStream((window, count) -> kind + " " + window.key() + " " + window.window().start())
        .filter((window, count) -> count != null)
        .mapValues(count -> Long.toString(count))
        .to("counts", Produced.with(Serdes.String(), Serdes.String()));
  }

  /** Takes settings as NAME=VALUE. */
  public static void main(String[] args) throws IOException {
    Properties config = new Properties();
    config.load(new StringReader(String.join("\n", args)));
    on(config).start();
  }
}
