package io.bloomery.kafka.internal.state;

import io.bloomery.Store;
import io.bloomery.stats.Stats;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.MeasurableStat;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.streams.StreamsMetrics;
import org.apache.kafka.streams.processor.StateStoreContext;

/**
 * Shows a store's counters among Kafka's metrics. They are read when asked for, and cost no more.
 */
public final class StoreMetrics {
  public static final String SCOPE = "bloomery";

  private static final String GROUP = "stream-state-metrics";

  private final StreamsMetrics metrics;
  private final Sensor sensor;
  private final Map<String, String> tags;
  private final Store store;

  StoreMetrics(String name, StateStoreContext context, LocalState state) {
    this.metrics = context.metrics();
    this.sensor =
        metrics.addSensor(SCOPE + "." + context.taskId() + "." + name, Sensor.RecordingLevel.INFO);
    this.tags =
        Map.of(
            "thread-id",
            Thread.currentThread().getName(),
            "task-id",
            context.taskId().toString(),
            SCOPE + "-state-id",
            name);
    this.store = state.store();
    add("gets-total", "Lookups of one key", Stats::gets);
    add("filter-checks-total", "Questions to a table's filter", Stats::filterChecks);
    add("filter-rejections-total", "Checks answered with no", Stats::filterRejections);
    add(
        "filter-false-positives-total",
        "Checks wrongly answered with maybe",
        Stats::falsePositives);
    add("block-cache-hits-total", "Blocks that needed no read", Stats::blockCacheHits);
    add("block-reads-total", "Blocks read from files", Stats::blockReads);
    add("bytes-read-total", "The bytes of those blocks", Stats::bytesRead);
    add("writes-total", "Puts and deletes, with those of offsets and undo records", Stats::writes);
    add("write-stalls-total", "Writes that waited for a flush or a compaction", Stats::stalls);
    add("write-stall-time-ns-total", "The time that they waited", Stats::stallNanos);
    add("log-syncs-total", "Syncs of the write-ahead log", Stats::logSyncs);
    add(
        "background-failures-total",
        "Flushes and compactions that failed",
        Stats::backgroundFailures);
    add(
        "write-failed",
        "1 while writes are refused, or else 0",
        stats -> stats.writeFailure().isPresent() ? 1 : 0);
    add("damaged-tables", "Tables that were found damaged", stats -> stats.damagedTables().size());
    add(
        "background-work-pending",
        "1 while a flush or a compaction is running or due, or else 0",
        stats -> stats.backgroundWorkPending() ? 1 : 0);
    add("estimated-keys", "Stored keys, roughly", state::estimatedKeys);
    add("open-cursors", "Scans that are not closed", Stats::openCursors);
    add("cursor-bytes", "Memory that only those scans hold", Stats::cursorBytes);
    add("disk-bytes", "All files, with the logs", Stats::diskBytes);
    add("filter-bytes", "Filters in memory", Stats::filterBytes);
    add("index-bytes", "Indexes in memory", Stats::indexBytes);
    add("memtable-bytes", "Memtables in memory", Stats::memtableBytes);
    add("block-cache-bytes", "The use of the cache that stores share", Stats::blockCacheBytes);
    add("table-bytes", "Tables on disk", Stats::tableBytes);
    add("sorted-runs", "The most tables that one lookup asks", Stats::sortedRuns);
  }

  private void add(String name, String description, ToLongFunction<Stats> figure) {
    sensor.add(
        new MetricName(name, GROUP, description, tags),
        new MeasurableStat() {
          @Override
          public double measure(MetricConfig config, long now) {
            return (double) figure.applyAsLong(store.stats());
          }

          @Override
          public void record(MetricConfig config, double value, long now) {
            // The store counts for itself.
          }
        });
  }

  void remove() {
    metrics.removeSensor(sensor);
  }
}
