package io.bloomery.internal.read;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.filter.TableFilter;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.RecentBlock;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.View;
import org.jspecify.annotations.Nullable;

/**
 * The search for one key, which every get, batch and explanation goes through. It asks each place
 * where the key could be, newest first, and stops at the first entry that it finds, be that a
 * value, a deletion or a range deletion. Safe for many threads.
 */
final class Lookup {
  private final boolean useFilters;

  Lookup(boolean useFilters) {
    this.useFilters = useFilters;
  }

  /**
   * Returns the newest entry that {@code sequence} can see, or null, or {@link Table#GONE}.
   *
   * @param recent for each run, the block that the previous key of a batch needed
   */
  @Nullable Entry search(
      View view,
      byte[] key,
      long hash,
      long sequence,
      LookupObserver observer,
      RecentBlock @Nullable [] recent) {
    Entry entry = searchMemtable(view.active(), key, hash, sequence, observer);
    for (int i = 0; entry == null && i < view.frozenCount(); i++) {
      entry = searchMemtable(view.frozen(i), key, hash, sequence, observer);
    }
    if (entry == null) {
      return searchRuns(view.tree(), key, hash, sequence, observer, recent);
    }
    observer.finished(0);
    return entry;
  }

  private @Nullable Entry searchMemtable(
      Memtable memtable, byte[] key, long hash, long sequence, LookupObserver observer) {
    RangeTombstone tombstone = memtable.covering(key, sequence);
    if (tombstone == null && !mayHold(memtable, hash)) {
      observer.skipped(memtable);
      return null;
    }
    Entry entry = mayHold(memtable, hash) ? memtable.find(key, sequence) : null;
    if (hides(tombstone, entry)) {
      observer.covered(memtable);
      return Entry.COVERED;
    }
    observer.searched(memtable, entry);
    return entry;
  }

  private @Nullable Entry searchRuns(
      Tree tree,
      byte[] key,
      long hash,
      long sequence,
      LookupObserver observer,
      RecentBlock @Nullable [] recent) {
    Entry entry = null;
    int rejections = 0;
    for (int i = 0; entry == null && i < tree.runCount(); i++) {
      SortedRun run = tree.run(i);
      Table table = run.tableFor(key);
      if (table == null) {
        observer.outOfRange(run);
        continue;
      }
      TableFilter filter = filterOf(table);
      // A filter knows only keys, so its "no" says nothing of a range deletion.
      RangeTombstone tombstone =
          run.hasRangeDeletions() ? table.deletions().covering(key, sequence) : null;
      if (tombstone == null && filter != null && !filter.mayContain(hash)) {
        observer.rejected(table); // This is the read that a filter saves.
        rejections++;
        continue;
      }
      if (tombstone == null || mayHoldNewer(table, tombstone, hash)) {
        entry = table.find(key, hash, sequence, observer, recent == null ? null : recent[i]);
      }
      if (entry == Table.GONE) {
        return entry;
      }
      if (hides(tombstone, entry)) {
        observer.covered(table);
        entry = Entry.COVERED;
      } else {
        observer.searched(table, filter != null, entry);
      }
    }
    observer.finished(rejections);
    return entry;
  }

  private static boolean hides(@Nullable RangeTombstone tombstone, @Nullable Entry entry) {
    return tombstone != null && tombstone.hides(entry);
  }

  private boolean mayHoldNewer(Table table, RangeTombstone tombstone, long hash) {
    TableFilter filter = filterOf(table);
    return tombstone.sequence() < table.properties().lastSequence()
        && (filter == null || filter.mayContain(hash));
  }

  boolean mayHold(Memtable memtable, long hash) {
    return !memtable.isEmpty() && (!useFilters || memtable.mayContain(hash));
  }

  @Nullable TableFilter filterOf(Table table) {
    return useFilters ? table.filter() : null;
  }
}
