package io.bloomery.kafka.internal.supplier;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import io.bloomery.kafka.internal.compat.ValueFormat;
import io.bloomery.kafka.internal.store.KeyValues;
import io.bloomery.kafka.internal.store.Sessions;
import io.bloomery.kafka.internal.store.Windows;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.HeadersBytesStore;
import org.apache.kafka.streams.state.HeadersBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.SessionBytesStoreSupplier;
import org.apache.kafka.streams.state.TimestampedBytesStore;
import org.apache.kafka.streams.state.WindowBytesStoreSupplier;

/**
 * The stores and suppliers that carry Kafka's markers for headers. Those exist from version 4.3 on,
 * so these classes are loaded only from here, and only after the version is checked.
 */
final class WithHeaders {
  private WithHeaders() {}

  static KeyValueBytesStoreSupplier keyValues(String name) {
    KafkaVersion.requireHeaders();
    return new OfKeyValues(name);
  }

  static WindowBytesStoreSupplier windows(Windows.Shape shape) {
    KafkaVersion.requireHeaders();
    return new OfWindows(shape);
  }

  static SessionBytesStoreSupplier sessions(Sessions.Shape shape) {
    KafkaVersion.requireHeaders();
    return new OfSessions(shape);
  }

  private static final class OfKeyValues extends KeyValueSupplier
      implements HeadersBytesStoreSupplier {
    OfKeyValues(String name) {
      super(name, ValueFormat.HEADERS);
    }

    @Override
    public KeyValueStore<Bytes, byte[]> get() {
      class Marked extends KeyValues implements HeadersBytesStore {
        Marked(String name) {
          super(name, ValueFormat.HEADERS);
        }
      }
      return new Marked(name());
    }
  }

  private static final class OfWindows extends WindowSupplier implements HeadersBytesStoreSupplier {
    OfWindows(Windows.Shape shape) {
      super(shape);
    }

    @Override
    TimeOrderedWindows inTimeOrder(Windows store) {
      class Marked extends TimeOrderedWindows implements HeadersBytesStore {
        Marked() {
          super(store, shape.emission());
        }
      }
      return new Marked();
    }

    @Override
    Windows newStore() {
      class Marked extends Windows implements TimestampedBytesStore, HeadersBytesStore {
        Marked(Windows.Shape shape) {
          super(shape);
        }
      }
      return new Marked(shape);
    }
  }

  private static final class OfSessions extends SessionSupplier
      implements HeadersBytesStoreSupplier {
    OfSessions(Sessions.Shape shape) {
      super(shape);
    }

    @Override
    Sessions newStore() {
      class Marked extends Sessions implements HeadersBytesStore {
        Marked(Sessions.Shape shape) {
          super(shape);
        }
      }
      return new Marked(shape);
    }
  }
}
