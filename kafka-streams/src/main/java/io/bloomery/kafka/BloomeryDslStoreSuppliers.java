package io.bloomery.kafka;

import io.bloomery.kafka.internal.compat.KafkaVersion;
import io.bloomery.kafka.internal.compat.ValueFormat;
import io.bloomery.kafka.internal.settings.Settings;
import io.bloomery.kafka.internal.store.Emission;
import io.bloomery.kafka.internal.store.Sessions;
import io.bloomery.kafka.internal.store.Windows;
import io.bloomery.kafka.internal.supplier.Arguments;
import io.bloomery.kafka.internal.supplier.KeyValueSupplier;
import io.bloomery.kafka.internal.supplier.SessionSupplier;
import io.bloomery.kafka.internal.supplier.WindowSupplier;
import java.util.Map;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;
import org.apache.kafka.streams.state.DslKeyValueParams;
import org.apache.kafka.streams.state.DslSessionParams;
import org.apache.kafka.streams.state.DslStoreSuppliers;
import org.apache.kafka.streams.state.DslWindowParams;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.SessionBytesStoreSupplier;
import org.apache.kafka.streams.state.WindowBytesStoreSupplier;

/**
 * Name this class in {@code dsl.store.suppliers.class} to keep an application's key-value, window
 * and session stores in Bloomery. Kafka has no such setting for versioned stores: see {@link
 * BloomeryStores#versionedKeyValueStore}.
 */
public final class BloomeryDslStoreSuppliers implements DslStoreSuppliers {
  /** Used only to copy the rows of a store that has no changelog. */
  private final DslStoreSuppliers kafkas = new BuiltInDslStoreSuppliers.RocksDBDslStoreSuppliers();

  /** Kafka calls this. */
  public BloomeryDslStoreSuppliers() {}

  /**
   * Refuses a wrong {@code bloomery.} setting or a Kafka that is too old, before the application
   * starts.
   */
  @Override
  public void configure(Map<String, ?> configs) {
    Settings.of(configs);
  }

  @Override
  public KeyValueBytesStoreSupplier keyValueStore(DslKeyValueParams params) {
    return KeyValueSupplier.of(Arguments.name(params.name()), KafkaVersion.formatOf(params));
  }

  @Override
  public WindowBytesStoreSupplier windowStore(DslWindowParams params) {
    ValueFormat format = KafkaVersion.formatOf(params);
    // These are the stores to which Kafka gives an index.
    Emission onClose =
        params.isSlidingWindow() || format == ValueFormat.HEADERS
            ? Emission.ON_CLOSE_INDEXED
            : Emission.ON_CLOSE;
    return WindowSupplier.of(
        new Windows.Shape(
            Arguments.name(params.name()),
            format,
            Arguments.millis(params.retentionPeriod(), "retentionPeriod"),
            Arguments.millis(params.windowSize(), "windowSize"),
            params.retainDuplicates(),
            isOnClose(params.emitStrategy()) ? onClose : Emission.ON_UPDATE,
            /* isFromDsl= */ true,
            () -> kafkas.windowStore(params)));
  }

  @Override
  public SessionBytesStoreSupplier sessionStore(DslSessionParams params) {
    return SessionSupplier.of(
        new Sessions.Shape(
            Arguments.name(params.name()),
            KafkaVersion.formatOf(params),
            Arguments.millis(params.retentionPeriod(), "retentionPeriod"),
            isOnClose(params.emitStrategy()) ? Emission.ON_CLOSE_INDEXED : Emission.ON_UPDATE,
            /* isFromDsl= */ true,
            () -> kafkas.sessionStore(params)));
  }

  private static boolean isOnClose(EmitStrategy strategy) {
    return strategy.type() == EmitStrategy.StrategyType.ON_WINDOW_CLOSE;
  }
}
