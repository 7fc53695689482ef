package io.bloomery.kafka.internal.supplier;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import io.bloomery.kafka.internal.compat.ValueFormat;
import io.bloomery.kafka.internal.state.StoreMetrics;
import io.bloomery.kafka.internal.store.Emission;
import io.bloomery.kafka.internal.store.Windows;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.TimestampedBytesStore;
import org.apache.kafka.streams.state.WindowBytesStoreSupplier;
import org.apache.kafka.streams.state.WindowStore;

/** Makes window stores of one shape. */
public class WindowSupplier implements WindowBytesStoreSupplier {
  final Windows.Shape shape;

  WindowSupplier(Windows.Shape shape) {
    this.shape = shape;
  }

  public static WindowBytesStoreSupplier of(Windows.Shape shape) {
    if (shape.windowSize() > shape.retention()) {
      throw new IllegalArgumentException(
          "Store "
              + shape.name()
              + " has windows of "
              + shape.windowSize()
              + " ms, and a shorter retention of "
              + shape.retention()
              + " ms");
    }
    return shape.format() == ValueFormat.HEADERS
        ? WithHeaders.windows(shape)
        : new WindowSupplier(shape);
  }

  @Override
  public String name() {
    return shape.name();
  }

  @Override
  public final WindowStore<Bytes, byte[]> get() {
    Windows store = KafkaVersion.asksRetention() ? WithRetention.windows(shape) : newStore();
    // Kafka has a cache for time order only among its stores with timestamps.
    return shape.emission() == Emission.ON_UPDATE || shape.format() == ValueFormat.PLAIN
        ? store
        : inTimeOrder(store);
  }

  TimeOrderedWindows inTimeOrder(Windows store) {
    return new TimeOrderedWindows(store, shape.emission());
  }

  Windows newStore() {
    return shape.format() == ValueFormat.TIMESTAMPED ? new Timestamped(shape) : new Windows(shape);
  }

  @Override
  public String metricsScope() {
    return StoreMetrics.SCOPE + "-window";
  }

  @Override
  public long segmentIntervalMs() {
    return shape.segmentInterval();
  }

  @Override
  public long windowSize() {
    return shape.windowSize();
  }

  @Override
  public boolean retainDuplicates() {
    return shape.retainsDuplicates();
  }

  @Override
  public long retentionPeriod() {
    return shape.retention();
  }

  private static final class Timestamped extends Windows implements TimestampedBytesStore {
    Timestamped(Shape shape) {
      super(shape);
    }
  }
}
