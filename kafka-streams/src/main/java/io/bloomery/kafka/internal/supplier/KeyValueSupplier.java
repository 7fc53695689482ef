package io.bloomery.kafka.internal.supplier;

import io.bloomery.kafka.internal.compat.ValueFormat;
import io.bloomery.kafka.internal.state.StoreMetrics;
import io.bloomery.kafka.internal.store.KeyValues;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.TimestampedBytesStore;

/** Makes key-value stores of one name. */
public class KeyValueSupplier implements KeyValueBytesStoreSupplier {
  private final String name;
  private final ValueFormat format;

  KeyValueSupplier(String name, ValueFormat format) {
    this.name = name;
    this.format = format;
  }

  public static KeyValueBytesStoreSupplier of(String name, ValueFormat format) {
    return format == ValueFormat.HEADERS
        ? WithHeaders.keyValues(name)
        : new KeyValueSupplier(name, format);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public KeyValueStore<Bytes, byte[]> get() {
    return format == ValueFormat.TIMESTAMPED ? new Timestamped(name) : new KeyValues(name, format);
  }

  @Override
  public String metricsScope() {
    return StoreMetrics.SCOPE;
  }

  private static final class Timestamped extends KeyValues implements TimestampedBytesStore {
    Timestamped(String name) {
      super(name, ValueFormat.TIMESTAMPED);
    }
  }
}
