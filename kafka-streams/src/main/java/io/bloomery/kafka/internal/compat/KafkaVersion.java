package io.bloomery.kafka.internal.compat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.streams.DslStoreFormat;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.query.QueryConfig;
import org.apache.kafka.streams.state.DslKeyValueParams;
import org.apache.kafka.streams.state.DslSessionParams;
import org.apache.kafka.streams.state.DslWindowParams;

/**
 * What the Kafka Streams on the class path can do. It is asked for its classes and methods, since
 * vendors number their builds in their own ways.
 */
public final class KafkaVersion {
  /** New in 3.9. */
  private static final boolean IS_SUPPORTED = hasClass("errors.ProcessingExceptionHandler");

  /** New in 4.3. */
  private static final boolean HAS_HEADERS = hasClass("state.HeadersBytesStore");

  /** New in 4.3. */
  private static final boolean STORES_KEEP_OFFSETS = hasMethod(StateStore.class, "committedOffset");

  /** New in 4.4. */
  private static final boolean HAS_TRANSACTIONS =
      hasMethod(StateStore.class, "approximateNumUncommittedBytes");

  /** New in 4.4, and in patches of earlier versions such as 4.2.2. */
  private static final boolean ASKS_RETENTION = hasClass("state.internals.WithRetentionPeriod");

  private KafkaVersion() {}

  /** Throws a {@link StreamsException} that names a version which is too old. */
  public static void requireSupported() {
    require(IS_SUPPORTED, "Bloomery needs Kafka Streams 3.9 or later");
  }

  public static void requireHeaders() {
    require(HAS_HEADERS, "A store with headers needs Kafka Streams 4.3 or later");
  }

  private static void require(boolean isMet, String need) {
    if (!isMet) {
      throw new StreamsException(need + ", and the class path has " + name());
    }
  }

  /** Returns false if Kafka keeps the changelog offsets itself, in a file for each task. */
  public static boolean storesKeepOffsets() {
    return STORES_KEEP_OFFSETS;
  }

  /**
   * Returns whether Kafka asks a store for its retention, to leave out of a restore what is older.
   */
  public static boolean asksRetention() {
    return ASKS_RETENTION;
  }

  /** Returns whether Kafka commits each store after each transaction. */
  public static boolean hasTransactionalStores(Map<String, ?> configs) {
    return HAS_TRANSACTIONS
        && Boolean.parseBoolean(
            String.valueOf(configs.get("enable.transactional.statestores")).strip());
  }

  public static IsolationLevel isolationOf(QueryConfig config) {
    return HAS_TRANSACTIONS ? config.getIsolationLevel() : IsolationLevel.READ_UNCOMMITTED;
  }

  @SuppressWarnings("deprecation") // Older versions have nothing else.
  public static ValueFormat formatOf(DslKeyValueParams params) {
    return format(
        HAS_HEADERS && params.dslStoreFormat() == DslStoreFormat.HEADERS, params.isTimestamped());
  }

  @SuppressWarnings("deprecation") // Older versions have nothing else.
  public static ValueFormat formatOf(DslWindowParams params) {
    return format(
        HAS_HEADERS && params.dslStoreFormat() == DslStoreFormat.HEADERS, params.isTimestamped());
  }

  public static ValueFormat formatOf(DslSessionParams params) {
    return format(HAS_HEADERS && params.storeFormat() == DslStoreFormat.HEADERS, false);
  }

  private static ValueFormat format(boolean hasHeaders, boolean isTimestamped) {
    return hasHeaders
        ? ValueFormat.HEADERS
        : isTimestamped ? ValueFormat.TIMESTAMPED : ValueFormat.PLAIN;
  }

  private static String name() {
    Properties build = new Properties();
    try (InputStream file =
        StateStore.class.getResourceAsStream("/kafka/kafka-streams-version.properties")) {
      if (file != null) {
        build.load(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return build.getProperty("version", "an older one");
  }

  private static boolean hasClass(String name) {
    return StateStore.class.getResource(
            "/org/apache/kafka/streams/" + name.replace('.', '/') + ".class")
        != null;
  }

  private static boolean hasMethod(Class<?> type, String name) {
    return Stream.of(type.getMethods()).anyMatch(method -> method.getName().equals(name));
  }
}
