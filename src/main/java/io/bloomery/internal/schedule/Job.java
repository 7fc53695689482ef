package io.bloomery.internal.schedule;

import java.util.List;

/** The kinds of background work, the most urgent first. A store runs one of each kind at a time. */
enum Job {
  /** Makes the spare log, and freezes a memtable that is worth flushing before it is full. */
  NEXT_MEMTABLE,
  /** Writes the oldest frozen memtable as a table. */
  FLUSH,
  /** Runs the next merge, or one step of a request. */
  COMPACTION,
  /** Merges newer runs beside that, so that writers need not wait for its end. */
  SECOND_COMPACTION,
  /** Moves filter memory to where the misses go. */
  ADAPT_FILTERS,
  /** Builds one range filter that scans have earned. */
  BUILD_RANGE_FILTER;

  static final List<Job> ALL = List.of(values());

  /** The others only read, and so also run in a store that is read-only or refuses writes. */
  boolean writes() {
    return this != ADAPT_FILTERS && this != BUILD_RANGE_FILTER;
  }
}
