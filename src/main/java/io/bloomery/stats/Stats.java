package io.bloomery.stats;

import static java.util.Objects.requireNonNull;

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
  default long gets() {
    return figure("gets");
  }

  /** Counts the times that a lookup asked a table's filter. */
  default long filterChecks() {
    return figure("filterChecks");
  }

  /** Counts the filter checks that answered "certainly not here". */
  default long filterRejections() {
    return figure("filterRejections");
  }

  /** Counts the filter checks that answered "maybe", for a table that did not have the key. */
  default long falsePositives() {
    return figure("falsePositives");
  }

  /** Counts the times that a lookup searched a table whose filter was absent or bypassed. */
  default long unfilteredProbes() {
    return figure("unfilteredProbes");
  }

  /** Counts the times that a prefix scan asked a table's filter. */
  default long prefixChecks() {
    return figure("prefixChecks");
  }

  /** Counts the prefix checks that let a scan skip the table. */
  default long prefixRejections() {
    return figure("prefixRejections");
  }

  /** Counts the times that a scan asked a table's range filter. */
  default long rangeChecks() {
    return figure("rangeChecks");
  }

  /** Counts the range checks that let a scan skip the table. */
  default long rangeRejections() {
    return figure("rangeRejections");
  }

  /** Counts the range checks that answered "maybe", after which a block was fetched in vain. */
  default long rangeFalsePositives() {
    return figure("rangeFalsePositives");
  }

  /** Counts the data blocks that lookups and scans found in the block cache. */
  default long blockCacheHits() {
    return figure("blockCacheHits");
  }

  /** Counts the data blocks that lookups and scans read from files. Compaction's are left out. */
  default long blockReads() {
    return figure("blockReads");
  }

  /** Counts the stored bytes of the blocks in {@link #blockReads}. */
  default long bytesRead() {
    return figure("bytesRead");
  }

  /**
   * Counts the puts, deletes and range deletions that have taken effect, with or without a log.
   * Each one in a batch or a committed transaction counts. One that was refused or rolled back does
   * not, nor does a {@code putIfAbsent} that found its key, or the deletion of an empty range.
   */
  default long writes() {
    return figure("writes");
  }

  /**
   * Counts the transactions committed, by {@code commit()} or {@code transact}, with those that
   * wrote nothing. A batch or a single write is no transaction.
   */
  default long commits() {
    return figure("commits");
  }

  /**
   * Counts the commits that failed because something that the transaction read had changed or
   * expired, with each one after which {@code transact} tried again.
   */
  default long conflicts() {
    return figure("conflicts");
  }

  /** Counts the bytes appended to the log. */
  default long logBytesWritten() {
    return figure("logBytesWritten");
  }

  /** Counts the times that the log was synced to the device. */
  default long logSyncs() {
    return figure("logSyncs");
  }

  /** Counts the memtables flushed. */
  default long flushes() {
    return figure("flushes");
  }

  /** Counts the bytes of the tables that flushes wrote. */
  default long flushBytesWritten() {
    return figure("flushBytesWritten");
  }

  /** Counts the compactions finished. */
  default long compactions() {
    return figure("compactions");
  }

  /** Counts the bytes of the tables that compactions merged. */
  default long compactionBytesRead() {
    return figure("compactionBytesRead");
  }

  /** Counts the bytes of the tables that compactions wrote. */
  default long compactionBytesWritten() {
    return figure("compactionBytesWritten");
  }

  /**
   * Counts the times that a write or a {@code flush()} was slowed or stopped for background work.
   */
  default long stalls() {
    return figure("stalls");
  }

  /** Counts the nanoseconds spent in {@link #stalls}. */
  default long stallNanos() {
    return figure("stallNanos");
  }

  /**
   * Counts the times that background work failed. It is tried again, unless the failure has ended
   * writes.
   */
  default long backgroundFailures() {
    return figure("backgroundFailures");
  }

  /** Returns the bytes of table filters in memory now, with {@link #rangeFilterBytes}. */
  default long filterBytes() {
    return figure("filterBytes");
  }

  /**
   * Returns the bytes of range filters now. A table gets one once scans have often read it in vain.
   * It takes at most 23 bits a key, or 4 KiB if that is more.
   */
  default long rangeFilterBytes() {
    return figure("rangeFilterBytes");
  }

  /**
   * Returns the bytes that a Ribbon policy allows the filters now, or empty under other policies.
   * Range filters come out of a fixed budget, and add to one that grows with the store.
   */
  OptionalLong filterBudgetBytes();

  /** Returns whether Bloom filters, which cannot shrink, alone take more than the budget now. */
  default boolean filterBudgetExceeded() {
    return figure("filterBudgetExceeded") == 1;
  }

  /** Returns the number of tables now whose file has a filter of this kind. */
  default long tablesWith(FilterKind kind) {
    return tableStats().stream().filter(table -> table.filterKind() == kind).count();
  }

  /** Returns the number of tables now that have no filter, or were granted no memory for theirs. */
  default long unfilteredTables() {
    return figure("unfilteredTables");
  }

  /** Returns the bytes of table indexes in memory now. */
  default long indexBytes() {
    return figure("indexBytes");
  }

  /**
   * Returns the heap that the tables' range deletions take now: about 40 bytes each with short
   * keys, until a merge drops them.
   */
  default long rangeDeletionBytes() {
    return figure("rangeDeletionBytes");
  }

  /**
   * Returns the heap that memtables and their filters take now, with flushed ones that open cursors
   * keep.
   */
  default long memtableBytes() {
    return figure("memtableBytes");
  }

  /** Returns the bytes in the block cache now. For a shared cache, those of all its stores. */
  default long blockCacheBytes() {
    return figure("blockCacheBytes");
  }

  /** Returns the bytes of the tables on disk now. */
  default long tableBytes() {
    return figure("tableBytes");
  }

  /** Returns the number of sorted runs now: the most filters that one lookup can ask. */
  default long sortedRuns() {
    return figure("sortedRuns");
  }

  /** Returns the number of tables now. */
  default long tables() {
    return figure("tables");
  }

  /**
   * Returns an estimate of the number of keys now. It is exact after {@code compact()} with no open
   * snapshot. Until then it counts an overwritten key again for each run that holds it, counts
   * expired keys, and assumes that every deletion removed a key.
   */
  default long estimatedKeys() {
    return figure("estimatedKeys");
  }

  /**
   * Returns whether a flush or a compaction is running, is due, or waits for the writers to pause,
   * or a range filter is being built. Work that waits for room, or to be tried again after a
   * failure, does not count.
   *
   * <p>In a store of more than 16 tables, it may take until the next second to show work that only
   * reads, the clock, or fewer puts and deletes than there are tables have made worthwhile.
   */
  default boolean backgroundWorkPending() {
    return figure("backgroundWorkPending") == 1;
  }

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
   * disk. A cursor or snapshot that is never closed is released, with a warning, after the garbage
   * collector finds it unreachable.
   */
  default long openCursors() {
    return figure("openCursors");
  }

  /**
   * Returns about the heap that closing all cursors would free now: their blocks, the flushed
   * memtables that they keep, and the filters and indexes of the replaced tables that they keep.
   */
  default long cursorBytes() {
    return figure("cursorBytes");
  }

  /** Returns the number of snapshots that are open now. Each keeps the rows that it sees. */
  default long openSnapshots() {
    return figure("openSnapshots");
  }

  /**
   * Returns the bytes of the store's files now: tables, logs, the manifest, and replaced tables
   * that open cursors keep. Tables that are still being written are left out.
   */
  default long diskBytes() {
    return figure("diskBytes");
  }

  /**
   * Returns every figure that is a number or a yes or no, by the name of its method and in a fixed
   * order, for a metrics library. Yes is 1, {@code writeFailure} is 1 while there is one, {@code
   * damagedTables} is a count, and {@code filterBudgetBytes} is 0 where there is no budget. The
   * keys are the same at every call.
   */
  Map<String, Long> asMap();

  /**
   * Returns whether a key of {@link #asMap} names a counter, which starts from 0 at the open and
   * never falls. The other figures are gauges of the present state.
   *
   * @throws IllegalArgumentException if {@code name} is no such key
   */
  boolean isCounter(String name);

  /** Returns the figures of each table, newest run first, and in key order within a run. */
  List<TableStats> tableStats();

  /**
   * Returns what happened since {@code earlier}, which must come from the same open: the store's
   * counters are subtracted, while the present state and {@link #tableStats} are kept as they are.
   *
   * @throws IllegalArgumentException if {@code earlier} is null or was not made by a store
   */
  Stats minus(Stats earlier);

  private long figure(String name) {
    return requireNonNull(asMap().get(name), name);
  }
}
