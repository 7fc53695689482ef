package io.bloomery.kafka.internal.supplier;

import io.bloomery.kafka.internal.compat.ValueFormat;
import io.bloomery.kafka.internal.store.Sessions;
import io.bloomery.kafka.internal.store.Windows;
import org.apache.kafka.streams.state.HeadersBytesStore;
import org.apache.kafka.streams.state.TimestampedBytesStore;
import org.apache.kafka.streams.state.internals.WithRetentionPeriod;

/**
 * The window and session stores that tell Kafka their retention. Only some versions have the marker
 * for that, so these classes are loaded only from here, and only after the version is checked.
 */
final class WithRetention {
  private WithRetention() {}

  private static class PlainWindows extends Windows implements WithRetentionPeriod {
    PlainWindows(Windows.Shape shape) {
      super(shape);
    }
  }

  private static class TimestampedWindows extends PlainWindows implements TimestampedBytesStore {
    TimestampedWindows(Windows.Shape shape) {
      super(shape);
    }
  }

  private static class PlainSessions extends Sessions implements WithRetentionPeriod {
    PlainSessions(Sessions.Shape shape) {
      super(shape);
    }
  }

  static Windows windows(Windows.Shape shape) {
    return switch (shape.format()) {
      case PLAIN -> new PlainWindows(shape);
      case TIMESTAMPED -> new TimestampedWindows(shape);
      case HEADERS -> AndHeaders.windows(shape);
    };
  }

  static Sessions sessions(Sessions.Shape shape) {
    return shape.format() == ValueFormat.HEADERS
        ? AndHeaders.sessions(shape)
        : new PlainSessions(shape);
  }

  /** Kafka 4.2.2 has the marker for retention, and none for headers. */
  private static final class AndHeaders {
    static Windows windows(Windows.Shape shape) {
      class Marked extends TimestampedWindows implements HeadersBytesStore {
        Marked() {
          super(shape);
        }
      }
      return new Marked();
    }

    static Sessions sessions(Sessions.Shape shape) {
      class Marked extends PlainSessions implements HeadersBytesStore {
        Marked() {
          super(shape);
        }
      }
      return new Marked();
    }
  }
}
