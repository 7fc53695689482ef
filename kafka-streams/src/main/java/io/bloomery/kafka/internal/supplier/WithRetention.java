package io.bloomery.kafka.internal.supplier;

import io.bloomery.kafka.internal.compat.ValueFormat;
import io.bloomery.kafka.internal.store.Sessions;
import io.bloomery.kafka.internal.store.Windows;
import org.apache.kafka.streams.state.HeadersBytesStore;
import org.apache.kafka.streams.state.TimestampedBytesStore;
import org.apache.kafka.streams.state.internals.WithRetentionPeriod;

/**
 * The window and session stores that tell Kafka their retention. The marker for that exists from
 * version 4.4 on, so these classes are loaded only from here, and only after the version is
 * checked.
 */
final class WithRetention {
  private WithRetention() {}

  static Windows windows(Windows.Shape shape) {
    class Plain extends Windows implements WithRetentionPeriod {
      Plain() {
        super(shape);
      }
    }
    class Timestamped extends Plain implements TimestampedBytesStore {}
    class Headers extends Timestamped implements HeadersBytesStore {}
    return switch (shape.format()) {
      case PLAIN -> new Plain();
      case TIMESTAMPED -> new Timestamped();
      case HEADERS -> new Headers();
    };
  }

  static Sessions sessions(Sessions.Shape shape) {
    class Plain extends Sessions implements WithRetentionPeriod {
      Plain() {
        super(shape);
      }
    }
    class Headers extends Plain implements HeadersBytesStore {}
    return shape.format() == ValueFormat.HEADERS ? new Headers() : new Plain();
  }
}
