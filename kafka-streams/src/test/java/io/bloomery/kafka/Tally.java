package io.bloomery.kafka;

import java.io.IOException;
import java.io.StringReader;
import java.util.Objects;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/** Passes on each id once, with the number of ids so far. It can die at a given id. */
final class Tally implements Processor<String, String, String, String> {
  static final int KILLED = 137;

  private ProcessorContext<String, String> context;
  private KeyValueStore<String, Long> seen;

  /** Reads the topic that has the application's name, and writes that name with "-out". */
  static KafkaStreams on(KeyValueBytesStoreSupplier store, Properties config) {
    String name = config.getProperty("application.id");
    Serde<String> text = Serdes.String();
    return new KafkaStreams(
        new Topology()
            .addSource("input", text.deserializer(), text.deserializer(), name)
            .addProcessor("tally", Tally::new, "input")
            .addStateStore(Stores.keyValueStoreBuilder(store, text, Serdes.Long()), "tally")
            .addSink("output", name + "-out", text.serializer(), text.serializer(), "tally"),
        config);
  }

  @Override
  public void init(ProcessorContext<String, String> context) {
    this.context = context;
    this.seen = context.getStateStore("seen");
  }

  @Override
  public void process(Record<String, String> record) {
    if (record.key().equals(context.appConfigs().get("die.at"))) {
      Runtime.getRuntime().halt(KILLED);
    }
    if (seen.putIfAbsent(record.key(), 0L) == null) {
      long total = Objects.requireNonNullElse(seen.get("total"), 0L) + 1;
      seen.put("total", total);
      context.forward(record.withValue(Long.toString(total)));
    }
  }

  /** Takes settings as NAME=VALUE. */
  public static void main(String[] args) throws IOException {
    Properties config = new Properties();
    config.load(new StringReader(String.join("\n", args)));
    on(BloomeryStores.keyValueStore("seen"), config).start();
  }
}
