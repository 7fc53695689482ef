package io.bloomery.internal.metrics;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Every number that a store reports, in the order of {@link Stats#asMap}. {@link Stats} says what
 * each means, and reads it from that map. Users' dashboards depend on the names, so none may go.
 */
public enum Figure {
  // Counters, which run from the open.
  GETS,
  FILTER_CHECKS,
  FILTER_REJECTIONS,
  FALSE_POSITIVES,
  UNFILTERED_PROBES,
  PREFIX_CHECKS,
  PREFIX_REJECTIONS,
  RANGE_CHECKS,
  RANGE_REJECTIONS,
  RANGE_FALSE_POSITIVES,
  BLOCK_CACHE_HITS,
  BLOCK_READS,
  BYTES_READ,
  WRITES,
  COMMITS,
  CONFLICTS,
  LOG_BYTES_WRITTEN,
  LOG_SYNCS,
  FLUSHES,
  FLUSH_BYTES_WRITTEN,
  COMPACTIONS,
  COMPACTION_BYTES_READ,
  COMPACTION_BYTES_WRITTEN,
  STALLS,
  STALL_NANOS,
  BACKGROUND_FAILURES,

  // Gauges, which show the present state.
  FILTER_BYTES,
  RANGE_FILTER_BYTES,
  UNFILTERED_TABLES,
  INDEX_BYTES,
  RANGE_DELETION_BYTES,
  MEMTABLE_BYTES,
  BLOCK_CACHE_BYTES,
  TABLE_BYTES,
  DISK_BYTES,
  SORTED_RUNS,
  TABLES,
  ESTIMATED_KEYS,
  OPEN_CURSORS,
  CURSOR_BYTES,
  OPEN_SNAPSHOTS,
  FILTER_BUDGET_BYTES,
  FILTER_BUDGET_EXCEEDED,
  BACKGROUND_WORK_PENDING,
  WRITE_FAILURE,
  DAMAGED_TABLES;

  static final Set<Figure> COUNTERS =
      Collections.unmodifiableSet(EnumSet.range(GETS, BACKGROUND_FAILURES));

  static final Set<String> COUNTER_KEYS =
      COUNTERS.stream().map(Figure::key).collect(Collectors.toUnmodifiableSet());

  private final String key = camelCase(name());

  /** Returns the name of the figure's method in {@link Stats}, such as {@code blockReads}. */
  String key() {
    return key;
  }

  private static String camelCase(String name) {
    StringBuilder key = new StringBuilder(name.toLowerCase(Locale.ROOT));
    for (int at = key.indexOf("_"); at >= 0; at = key.indexOf("_")) {
      key.deleteCharAt(at).setCharAt(at, Character.toUpperCase(key.charAt(at)));
    }
    return key.toString();
  }
}
