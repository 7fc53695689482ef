package io.bloomery.internal.compaction;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.Tree;

/**
 * What the picker knows of the memtable that takes writes.
 *
 * @param deletions with each range deletion counted as about the entries that it hides
 * @param expiredBytes an estimate of the bytes that have expired for every reader
 * @param wastedSteps what its dead entries have cost readers, as {@link Garbage} counts it
 */
public record MemtableFacts(
    long bytes, long values, long deletions, long expiredBytes, long wastedSteps) {

  public static MemtableFacts of(Memtable memtable, Tree tree, Retention retention) {
    return new MemtableFacts(
        memtable.bytes(),
        memtable.values(),
        memtable.deletions() + tree.entriesUnder(memtable.tombstones(Entry.NEWEST)),
        memtable.expiredBytesAt(retention.expiryHorizon()),
        memtable.wastedSteps());
  }
}
