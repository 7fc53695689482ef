package io.bloomery.stats;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A store's figures at one moment: counters, which run from the open, and the present state.
 *
 * <p>Counters are exact once the calls that they count have returned. A filter rejection is not a
 * read saved, because the block might have been cached. To learn the reads saved, run the same
 * lookups with {@code useFilters(false)} and compare {@link #blockReads}.
 *
 * <p>Immutable, safe to share between threads, and usable after the store has closed. Not for users
 * to implement.
 */
public interface Stats {
  /**
   * Counts keys looked up, by {@code get}, {@code contains}, {@code getAll} and {@code
   * putIfAbsent}.
   */
  long gets();

  /** Counts the times that a lookup asked a table's filter. */
  long filterChecks();

  /** Counts the filter checks that answered "certainly not here". */
  long filterRejections();

  /** Counts the filter checks that answered "maybe", for a table that did not have the key. */
  long falsePositives();

  /** Counts the times that a lookup searched a table whose filter was absent or bypassed. */
  long unfilteredProbes();

  /** Counts the times that a prefix scan asked a table's filter. */
  long prefixChecks();

  /** Counts the prefix checks that let a scan skip the table. */
  long prefixRejections();

  /** Counts the data blocks that lookups and scans found in the block cache. */
  long blockCacheHits();

  /** Counts the data blocks that lookups and scans read from files. Compaction's are left out. */
  long blockReads();

  /** Counts the stored bytes of the blocks in {@link #blockReads}. */
  long bytesRead();

  /** Counts the bytes appended to the log. */
  long logBytesWritten();

  /** Counts the times that the log was synced to the device. */
  long logSyncs();

  /** Counts the memtables flushed. */
  long flushes();

  /** Counts the bytes of the tables that flushes wrote. */
  long flushBytesWritten();

  /** Counts the compactions finished. */
  long compactions();

  /** Counts the bytes of the tables that compactions merged. */
  long compactionBytesRead();

  /** Counts the bytes of the tables that compactions wrote. */
  long compactionBytesWritten();

  /**
   * Counts the times that a write or a {@code flush()} was slowed or stopped for background work.
   */
  long stalls();

  /** Counts the nanoseconds spent in {@link #stalls}. */
  long stallNanos();

  /**
   * Counts the times that background work failed. It is tried again, unless the failure has ended
   * writes.
   */
  long backgroundFailures();

  /** Returns the bytes of table filters in memory now. */
  long filterBytes();

  /**
   * Returns the bytes that a Ribbon policy allows the filters now, or empty under other policies.
   */
  OptionalLong filterBudgetBytes();

  /** Returns whether Bloom filters, which cannot shrink, alone take more than the budget now. */
  boolean filterBudgetExceeded();

  /** Returns the number of tables now whose file has a filter of this kind. */
  long tablesWith(FilterKind kind);

  /** Returns the number of tables now that have no filter, or were granted no memory for theirs. */
  long unfilteredTables();

  /** Returns the bytes of table indexes in memory now. */
  long indexBytes();

  /** Returns the bytes that memtables hold now, with flushed ones that open cursors keep. */
  long memtableBytes();

  /** Returns the bytes in the block cache now. For a shared cache, those of all its stores. */
  long blockCacheBytes();

  /** Returns the bytes of the tables on disk now. */
  long tableBytes();

  /** Returns the number of sorted runs now: the most filters that one lookup can ask. */
  long sortedRuns();

  /** Returns the number of tables now. */
  long tables();

  /**
   * Returns an estimate of the number of keys now. It is exact after {@code compact()} with no open
   * snapshot. Until then it counts an overwritten key again for each run that holds it, counts
   * expired keys, and assumes that every deletion removed a key.
   */
  long estimatedKeys();

  /**
   * Returns whether a flush or a compaction is running or due now. One that waits for room, or to
   * be tried again after a failure, does not count.
   */
  boolean backgroundWorkPending();

  /**
   * Returns why writes are refused now, if they are. After a failure of the log or the manifest,
   * that lasts until a reopen. For a full disk or a flush that fails, it lasts from the first
   * refused write until the cause has passed.
   */
  Optional<Throwable> writeFailure();

  /**
   * Returns the file names of the tables in which a read or a merge has found damage since the
   * open.
   */
  List<String> damagedTables();

  /**
   * Returns the number of cursors that are open now. Each keeps the tables that it began with on
   * disk.
   */
  long openCursors();

  /**
   * Returns about the heap that closing all cursors would free now: their blocks, the flushed
   * memtables that they keep, and the filters and indexes of the replaced tables that they keep.
   */
  long cursorBytes();

  /** Returns the number of snapshots that are open now. Each keeps the rows that it sees. */
  long openSnapshots();

  /**
   * Returns the bytes of the store's files now: tables, logs, the manifest, and replaced tables
   * that open cursors keep. Tables that are still being written are left out.
   */
  long diskBytes();

  /**
   * Returns every figure that is a number or a yes or no, by the name of its method and in a fixed
   * order, for a metrics library. Yes is 1, {@code writeFailure} is 1 while there is one, {@code
   * damagedTables} is a count, and {@code filterBudgetBytes} is 0 where there is no budget. The
   * keys are the same at every call.
   */
  Map<String, Long> asMap();

  /** Returns the figures of each table, newest run first, and in key order within a run. */
  List<TableStats> tableStats();

  /**
   * Returns what happened since {@code earlier}, which must come from the same open: the store's
   * counters are subtracted, while the present state and {@link #tableStats} are kept as they are.
   *
   * @throws IllegalArgumentException if {@code earlier} is null or was not made by a store
   */
  Stats minus(Stats earlier);
}
