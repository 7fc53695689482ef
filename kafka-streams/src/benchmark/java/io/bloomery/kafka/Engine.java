package io.bloomery.kafka;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.streams.DslStoreFormat;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;
import org.apache.kafka.streams.state.DslKeyValueParams;
import org.apache.kafka.streams.state.DslStoreSuppliers;
import org.apache.kafka.streams.state.DslWindowParams;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.apache.kafka.streams.state.WindowBytesStoreSupplier;
import org.rocksdb.Options;

/** The stores that are compared, each chosen through settings as a user would. */
enum Engine {
  BLOOMERY("Bloomery"),
  ROCKSDB("RocksDB as Kafka sets it"),
  ROCKSDB_FILTERED("RocksDB with filters on every level");

  final String title;

  Engine(String title) {
    this.title = title;
  }

  /** Kafka turns this option on, which leaves the largest level with no filters. */
  public static final class FiltersEverywhere implements RocksDBConfigSetter {
    @Override
    public void setConfig(String store, Options options, Map<String, Object> configs) {
      options.setOptimizeFiltersForHits(false);
    }

    @Override
    public void close(String store, Options options) {}
  }

  /** Returns a name and a value. */
  Object[] setting() {
    return this == ROCKSDB_FILTERED
        ? new Object[] {"rocksdb.config.setter", FiltersEverywhere.class}
        : new Object[] {"dsl.store.suppliers.class", suppliers().getClass()};
  }

  DslStoreSuppliers suppliers() {
    return this == BLOOMERY ? new BloomeryDslStoreSuppliers() : BuiltInDslStoreSuppliers.ROCKS_DB;
  }

  KeyValueBytesStoreSupplier keyValues(String name) {
    return suppliers().keyValueStore(new DslKeyValueParams(name, DslStoreFormat.PLAIN));
  }

  WindowBytesStoreSupplier windows(String name, Duration size, Duration grace, boolean duplicates) {
    return suppliers()
        .windowStore(
            new DslWindowParams(
                name,
                size.plus(grace),
                size,
                duplicates,
                EmitStrategy.onWindowUpdate(),
                false,
                DslStoreFormat.PLAIN));
  }
}
