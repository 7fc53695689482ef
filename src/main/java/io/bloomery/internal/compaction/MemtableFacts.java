package io.bloomery.internal.compaction;

import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.version.Retention;

/**
 * What the rule knows of the memtable that takes writes.
 *
 * @param deadBytes about how many of its own bytes are deleted or have expired
 * @param hiddenBytes about how many bytes of tables its flush would have merges free
 * @param wastedSteps what its dead entries and range deletions have cost readers
 */
public record MemtableFacts(long bytes, long deadBytes, long hiddenBytes, long wastedSteps) {
  /** A deletion is taken to hide one of the store's {@code tableEntries} or of its own values. */
  static MemtableFacts of(
      Memtable memtable, long tableEntries, long hiddenBytes, Retention retention) {
    double deletedShare =
        (double) memtable.deletions() / Math.max(1, memtable.values() + tableEntries);
    return new MemtableFacts(
        memtable.bytes(),
        (long) (Math.min(1, deletedShare) * memtable.bytes())
            + memtable.expiredBytesAt(retention.expiryHorizon()),
        hiddenBytes,
        memtable.wastedSteps());
  }
}
