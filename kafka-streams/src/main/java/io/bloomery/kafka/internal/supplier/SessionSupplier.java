package io.bloomery.kafka.internal.supplier;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import io.bloomery.kafka.internal.compat.ValueFormat;
import io.bloomery.kafka.internal.state.StoreMetrics;
import io.bloomery.kafka.internal.store.Sessions;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.SessionBytesStoreSupplier;
import org.apache.kafka.streams.state.SessionStore;

/** Makes session stores of one shape. */
public class SessionSupplier implements SessionBytesStoreSupplier {
  final Sessions.Shape shape;

  SessionSupplier(Sessions.Shape shape) {
    this.shape = shape;
  }

  public static SessionBytesStoreSupplier of(Sessions.Shape shape) {
    return shape.format() == ValueFormat.HEADERS
        ? WithHeaders.sessions(shape)
        : new SessionSupplier(shape);
  }

  @Override
  public String name() {
    return shape.name();
  }

  @Override
  public final SessionStore<Bytes, byte[]> get() {
    return KafkaVersion.asksRetention() ? WithRetention.sessions(shape) : newStore();
  }

  Sessions newStore() {
    return new Sessions(shape);
  }

  @Override
  public String metricsScope() {
    return StoreMetrics.SCOPE + "-session";
  }

  @Override
  public long segmentIntervalMs() {
    return shape.segmentInterval();
  }

  @Override
  public long retentionPeriod() {
    return shape.retention();
  }
}
