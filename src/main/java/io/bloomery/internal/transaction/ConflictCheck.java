package io.bloomery.internal.transaction;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.VersionSet;
import io.bloomery.internal.version.View;
import io.bloomery.options.KeyRange;
import java.util.List;
import java.util.NavigableSet;

/**
 * Looks for writes, newer than a transaction's snapshot, to what it has read. A memtable or table
 * that has nothing newer is passed over, and filters rule out most keys in the others.
 */
final class ConflictCheck {
  private final NavigableSet<byte[]> keys;
  private final KeyRanges scanned;
  private final List<KeyRange> ranges;
  private final long since;
  private final VersionSet versions;

  /** The tables have no change up to this write. */
  private long tablesCheckedTo;

  private boolean hasFoundAWrite;

  ConflictCheck(ReadSet reads, long since, VersionSet versions) {
    this.keys = reads.keys();
    this.scanned = reads.ranges();
    this.ranges = scanned.toList();
    this.since = since;
    this.versions = versions;
    this.tablesCheckedTo = since;
  }

  static boolean hasNewer(Memtable memtable, byte[] key, long since) {
    Entry entry =
        memtable.lastSequence() > since && memtable.mayContain(KeyHash.of(key))
            ? memtable.find(key, Entry.NEWEST)
            : null;
    return entry != null && entry.sequence() > since;
  }

  /**
   * For the holder of the write lock, who must ask the tables afterwards, as a flush may end in
   * between.
   */
  boolean inMemtables() {
    for (Memtable memtable : versions.lastView().memtables()) {
      if (memtable.lastSequence() > since && in(memtable)) {
        hasFoundAWrite = true;
        return true;
      }
    }
    return false;
  }

  private boolean in(Memtable memtable) {
    List<RangeTombstone> tombstones = memtable.tombstones(Entry.NEWEST);
    return tombstones.subList(memtable.tombstones(since).size(), tombstones.size()).stream()
            .anyMatch(this::hidesRead)
        || keys.stream().anyMatch(key -> hasNewer(memtable, key, since))
        || ranges.stream()
            .anyMatch(range -> hasNewerIn(range, memtable.cursorAt(range, Entry.NEWEST)));
  }

  /** Reads only the tables that have writes which no earlier call has seen. */
  boolean inTables() {
    if (versions.lastView().tree().lastSequence() <= tablesCheckedTo) {
      return false;
    }
    View view = versions.retainView();
    try {
      hasFoundAWrite =
          view.tree().runs().stream()
              .anyMatch(run -> run.lastSequence() > tablesCheckedTo && in(run));
      tablesCheckedTo = Math.max(tablesCheckedTo, view.tree().lastSequence());
      return hasFoundAWrite;
    } finally {
      view.release();
    }
  }

  boolean hasFoundAWrite() {
    return hasFoundAWrite;
  }

  private boolean in(SortedRun run) {
    return run.tables().stream()
            .filter(this::isUnchecked)
            .flatMap(table -> table.deletions().tombstones().stream())
            .anyMatch(this::hidesRead)
        || keys.stream().anyMatch(key -> hasNewerIn(run, key))
        || ranges.stream()
            .anyMatch(
                range ->
                    hasNewerIn(range, run.cursor(range, BlockObserver.NONE, this::isUnchecked)));
  }

  private boolean isUnchecked(Table table) {
    return table.properties().lastSequence() > tablesCheckedTo;
  }

  private boolean hasNewerIn(SortedRun run, byte[] key) {
    long hash = KeyHash.of(key);
    Table table = run.tableThatMayHold(key, hash);
    Entry entry =
        table != null && isUnchecked(table)
            ? table.find(key, hash, Entry.NEWEST, BlockObserver.NONE, null)
            : null;
    return entry != null && entry.sequence() > since;
  }

  private boolean hasNewerIn(KeyRange range, EntryCursor entries) {
    byte[] end = range.upperBound();
    for (Entry entry = entries.next();
        entry != null && (end == null || entry.compareKey(end) < 0);
        entry = entries.next()) {
      if (entry.sequence() > since) {
        return true;
      }
    }
    return false;
  }

  private boolean hidesRead(RangeTombstone tombstone) {
    if (tombstone.sequence() <= since) {
      return false;
    }
    return scanned.overlaps(new KeyRanges.Range(tombstone.start(), tombstone.end()))
        || !keys.subSet(tombstone.start(), tombstone.end()).isEmpty();
  }
}
