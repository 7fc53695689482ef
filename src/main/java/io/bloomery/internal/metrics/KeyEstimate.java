package io.bloomery.internal.metrics;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.View;
import java.lang.ref.WeakReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the number of keys in a store. A deletion is no key itself, and probably removes one
 * from an older run. Safe for many threads: two may do the same work.
 */
public final class KeyEstimate {
  /** Of more range deletions than this, a sample is taken to estimate what they hide. */
  private static final int SAMPLED_TOMBSTONES = 128;

  /**
   * The parts that take a walk over the tables.
   *
   * @param hidden the entries of the tables that lie under the memtables' {@code tombstones}
   */
  private record Known(WeakReference<View> view, long inTables, long tombstones, long hidden) {}

  private volatile @Nullable Known known;

  public long of(View view) {
    long inMemtables = 0;
    long tombstones = 0;
    for (Memtable memtable : view.memtables()) {
      inMemtables += memtable.values() - memtable.deletions();
      tombstones += memtable.tombstones(Entry.NEWEST).size();
    }
    Known last = known;
    if (last == null || !last.view.refersTo(view)) {
      last = new Known(new WeakReference<>(view), keysIn(view.tree()), 0, 0);
    }
    if (last.tombstones != tombstones) {
      last = new Known(last.view, last.inTables, tombstones, hiddenByMemtables(view));
    }
    known = last;
    return Math.max(0, inMemtables + last.inTables - last.hidden);
  }

  private static long keysIn(Tree tree) {
    long keys = 0;
    for (int place = 0; place < tree.runCount(); place++) {
      SortedRun run = tree.run(place);
      Tree older = run.hasRangeDeletions() ? tree.olderThan(place) : Tree.EMPTY;
      for (Table table : run.tables()) {
        keys +=
            table.properties().keys()
                - 2 * table.properties().deletions()
                - entriesUnder(table.deletions().tombstones(), older);
      }
    }
    return keys;
  }

  private static long hiddenByMemtables(View view) {
    return view.memtables().stream()
        .mapToLong(memtable -> entriesUnder(memtable.tombstones(Entry.NEWEST), view.tree()))
        .sum();
  }

  private static long entriesUnder(List<RangeTombstone> tombstones, Tree tree) {
    int samples = Math.min(SAMPLED_TOMBSTONES, tombstones.size());
    double entries = 0;
    for (long sample = 0; sample < samples; sample++) {
      RangeTombstone tombstone = tombstones.get((int) (sample * tombstones.size() / samples));
      entries +=
          tree.estimate(tombstone.start(), tombstone.end(), table -> table.properties().entries());
    }
    return samples == 0 ? 0 : (long) (entries * tombstones.size() / samples);
  }
}
