package io.bloomery.kafka;

import io.bloomery.kafka.internal.compat.ValueFormat;
import io.bloomery.kafka.internal.settings.Settings;
import io.bloomery.kafka.internal.store.Emission;
import io.bloomery.kafka.internal.store.Sessions;
import io.bloomery.kafka.internal.store.Windows;
import io.bloomery.kafka.internal.supplier.Arguments;
import io.bloomery.kafka.internal.supplier.KeyValueSupplier;
import io.bloomery.kafka.internal.supplier.SessionSupplier;
import io.bloomery.kafka.internal.supplier.VersionedSupplier;
import io.bloomery.kafka.internal.supplier.WindowSupplier;
import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.SessionBytesStoreSupplier;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.VersionedBytesStoreSupplier;
import org.apache.kafka.streams.state.WindowBytesStoreSupplier;

/**
 * Suppliers to use in place of those of Kafka's {@code Stores}, in builders and Materialized. The
 * arguments mean what they do there. A supplier with headers needs Kafka 4.3, and throws a {@code
 * StreamsException} that says so on an older one.
 */
public final class BloomeryStores {
  private BloomeryStores() {}

  /**
   * Checks the {@code bloomery.} settings now. Otherwise these suppliers' stores check them only
   * when the instance is first given a task.
   *
   * @throws ConfigException which names a setting that is unknown or wrong
   */
  public static void checkSettings(Properties config) {
    Settings.of(Utils.propsToMap(config));
  }

  /** For {@code Stores.keyValueStoreBuilder}. */
  public static KeyValueBytesStoreSupplier keyValueStore(String name) {
    return KeyValueSupplier.of(Arguments.name(name), ValueFormat.PLAIN);
  }

  /** For {@code Stores.timestampedKeyValueStoreBuilder} and {@code Materialized.as}. */
  public static KeyValueBytesStoreSupplier timestampedKeyValueStore(String name) {
    return KeyValueSupplier.of(Arguments.name(name), ValueFormat.TIMESTAMPED);
  }

  /** For {@code Stores.timestampedKeyValueStoreWithHeadersBuilder}. */
  public static KeyValueBytesStoreSupplier timestampedKeyValueStoreWithHeaders(String name) {
    return KeyValueSupplier.of(Arguments.name(name), ValueFormat.HEADERS);
  }

  /**
   * For {@code Stores.versionedKeyValueStoreBuilder} and {@code Materialized.as}. As in Kafka's own
   * store, the retention is also how late a write may be.
   */
  public static VersionedBytesStoreSupplier versionedKeyValueStore(
      String name, Duration historyRetention) {
    return new VersionedSupplier(
        Arguments.name(name), Arguments.millis(historyRetention, "historyRetention"));
  }

  /** For {@code Stores.windowStoreBuilder} and {@code StreamJoined}. */
  public static WindowBytesStoreSupplier windowStore(
      String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) {
    return windows(name, ValueFormat.PLAIN, retentionPeriod, windowSize, retainDuplicates);
  }

  /** For {@code Stores.timestampedWindowStoreBuilder} and {@code Materialized.as}. */
  public static WindowBytesStoreSupplier timestampedWindowStore(
      String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) {
    return windows(name, ValueFormat.TIMESTAMPED, retentionPeriod, windowSize, retainDuplicates);
  }

  /** For {@code Stores.timestampedWindowStoreWithHeadersBuilder}. */
  public static WindowBytesStoreSupplier timestampedWindowStoreWithHeaders(
      String name, Duration retentionPeriod, Duration windowSize, boolean retainDuplicates) {
    return windows(name, ValueFormat.HEADERS, retentionPeriod, windowSize, retainDuplicates);
  }

  /** For {@code Stores.sessionStoreBuilder} and {@code Materialized.as}. */
  public static SessionBytesStoreSupplier sessionStore(String name, Duration retentionPeriod) {
    return sessions(name, ValueFormat.PLAIN, retentionPeriod);
  }

  /** For {@code Stores.sessionStoreWithHeadersBuilder}. */
  public static SessionBytesStoreSupplier sessionStoreWithHeaders(
      String name, Duration retentionPeriod) {
    return sessions(name, ValueFormat.HEADERS, retentionPeriod);
  }

  private static WindowBytesStoreSupplier windows(
      String name,
      ValueFormat format,
      Duration retention,
      Duration size,
      boolean retainDuplicates) {
    return WindowSupplier.of(
        new Windows.Shape(
            Arguments.name(name),
            format,
            Arguments.millis(retention, "retentionPeriod"),
            Arguments.millis(size, "windowSize"),
            retainDuplicates,
            Emission.ON_UPDATE,
            /* isFromDsl= */ false,
            () ->
                switch (format) {
                  case PLAIN ->
                      Stores.persistentWindowStore(name, retention, size, retainDuplicates);
                  case TIMESTAMPED ->
                      Stores.persistentTimestampedWindowStore(
                          name, retention, size, retainDuplicates);
                  case HEADERS ->
                      Stores.persistentTimestampedWindowStoreWithHeaders(
                          name, retention, size, retainDuplicates);
                }));
  }

  private static SessionBytesStoreSupplier sessions(
      String name, ValueFormat format, Duration retention) {
    return SessionSupplier.of(
        new Sessions.Shape(
            Arguments.name(name),
            format,
            Arguments.millis(retention, "retentionPeriod"),
            Emission.ON_UPDATE,
            /* isFromDsl= */ false,
            () ->
                format == ValueFormat.HEADERS
                    ? Stores.persistentSessionStoreWithHeaders(name, retention)
                    : Stores.persistentSessionStore(name, retention)));
  }
}
