package io.bloomery.internal.metrics;

import io.bloomery.internal.compaction.Compaction;
import io.bloomery.stats.Stats;

/** The things that a store counts. {@link Stats} says what each means. */
public enum Counter {
  GETS,
  FILTER_REJECTIONS,
  FALSE_POSITIVES,
  TRUE_POSITIVES,
  UNFILTERED_PROBES,
  PREFIX_CHECKS,
  PREFIX_REJECTIONS,
  BLOCK_CACHE_HITS,
  BLOCK_READS,
  BYTES_READ,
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

  // Why the work was done. These are not part of Stats.
  EARLY_FLUSHES,
  MOVES,
  MERGES_FOR_FULL_LEVEL,
  MERGES_FOR_CROWDED_LEVEL_0,
  MERGES_FOR_DELETIONS,
  MERGES_FOR_COVERED,
  MERGES_FOR_EXPIRY,
  MERGES_FOR_CLOSED_SNAPSHOTS,
  MERGES_FOR_COMPLAINTS,
  MERGES_FOR_SMALL_TABLES,
  MERGES_FOR_REQUEST,
  MERGES_FOR_NO_ROOM,
  MERGES_FOR_DAMAGE;

  public static Counter of(Compaction.Reason reason) {
    return valueOf("MERGES_FOR_" + reason.name());
  }
}
