package io.bloomery.internal.transaction;

import io.bloomery.internal.bytes.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.Span;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.internal.filter.TableFilter;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.sstable.BlockObserver;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.state.Catalog;
import io.bloomery.internal.tree.SortedRun;
import io.bloomery.internal.tree.View;
import io.bloomery.options.KeyRange;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/**
 * Looks for writes, newer than a transaction's snapshot, to what it has read. A memtable or table
 * that has nothing newer is passed over, and filters rule out most keys in the others.
 */
final class Changes {
  private final NavigableSet<byte[]> keys;
  private final NavigableMap<byte[], KeyRange> ranges;
  private final long since;
  private final Catalog catalog;

  /** The tables have no change up to this write. */
  private long tablesCheckedTo;

  Changes(ReadSet reads, long since, Catalog catalog) {
    this.keys = reads.keys();
    this.ranges = reads.ranges();
    this.since = since;
    this.catalog = catalog;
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
    for (Memtable memtable : catalog.lastView().memtables()) {
      if (memtable.lastSequence() > since && in(memtable)) {
        return true;
      }
    }
    return false;
  }

  private boolean in(Memtable memtable) {
    List<Span> spans = memtable.spans(Entry.NEWEST);
    return spans.subList(memtable.spans(since).size(), spans.size()).stream()
            .anyMatch(this::hidesRead)
        || keys.stream().anyMatch(key -> hasNewer(memtable, key, since))
        || ranges.values().stream()
            .anyMatch(range -> hasNewerIn(range, memtable.cursorAt(range, Entry.NEWEST)));
  }

  /** Reads only the tables that have writes which no earlier call has seen. */
  boolean inTables() {
    if (catalog.lastView().tree().lastSequence() <= tablesCheckedTo) {
      return false;
    }
    View view = catalog.retainView();
    try {
      boolean found =
          view.tree().runs().stream()
              .anyMatch(run -> run.lastSequence() > tablesCheckedTo && in(run));
      tablesCheckedTo = Math.max(tablesCheckedTo, view.tree().lastSequence());
      return found;
    } finally {
      view.release();
    }
  }

  private boolean in(SortedRun run) {
    return run.tables().stream()
            .filter(this::isUnchecked)
            .flatMap(table -> table.deletions().spans().stream())
            .anyMatch(this::hidesRead)
        || keys.stream().anyMatch(key -> hasNewerIn(run.tableFor(key), key))
        || ranges.values().stream()
            .anyMatch(
                range ->
                    hasNewerIn(range, run.cursor(range, BlockObserver.NONE, this::isUnchecked)));
  }

  private boolean isUnchecked(Table table) {
    return table.properties().lastSequence() > tablesCheckedTo;
  }

  private boolean hasNewerIn(@Nullable Table table, byte[] key) {
    if (table == null || !isUnchecked(table)) {
      return false;
    }
    long hash = KeyHash.of(key);
    TableFilter filter = table.filter();
    Entry entry =
        filter == null || filter.mayContain(hash)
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

  private boolean hidesRead(Span span) {
    if (span.sequence() <= since) {
      return false;
    }
    Map.Entry<byte[], KeyRange> last = ranges.lowerEntry(span.end());
    byte[] lastEnd = last == null ? Bytes.EMPTY : last.getValue().upperBound();
    return lastEnd == null
        || Bytes.compare(lastEnd, span.start()) > 0
        || !keys.subSet(span.start(), span.end()).isEmpty();
  }
}
