package io.bloomery.internal.engine;

import io.bloomery.internal.budget.FilterBudget;
import io.bloomery.internal.cache.BlockCache;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.metrics.KeyEstimate;
import io.bloomery.internal.metrics.StoreFigures;
import io.bloomery.internal.metrics.TreeFigures;
import io.bloomery.internal.read.Scans;
import io.bloomery.internal.schedule.Scheduler;
import io.bloomery.internal.schedule.StoreParts;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.View;
import io.bloomery.options.FilterPolicy;
import io.bloomery.stats.Stats;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Gathers a store's {@link Figure figures} from its parts. It starts no work, and holds no lock
 * while it goes over the tables. Safe for many threads.
 */
final class StatsReader {
  /** The tables of a view, and the budget that their filters were under. */
  private record Tables(View view, TreeFigures figures, OptionalLong budget) {}

  private final StoreParts store;
  private final Scheduler scheduler;
  private final Scans scans;
  private final BlockCache cache;
  private final long sequenceAtOpen;
  private final KeyEstimate keys = new KeyEstimate();
  private volatile TreeFigures latest = TreeFigures.EMPTY;

  StatsReader(StoreParts store, Scheduler scheduler, Scans scans, BlockCache cache) {
    this.store = store;
    this.scheduler = scheduler;
    this.scans = scans;
    this.cache = cache;
    this.sequenceAtOpen = store.timeline().visibleSequence();
  }

  Stats read() {
    if (store.health().isOpen()) {
      Stats stats = readOpen();
      if (store.health().isOpen()) {
        return stats;
      }
      close(); // The close came in between, and may have run this too early.
    }
    return StoreFigures.ofClosed(counts(), store.counters().readWork());
  }

  void close() {
    latest = TreeFigures.EMPTY;
  }

  /** Each write takes one sequence number, so none has to be counted as it happens. */
  private Map<Figure, Long> counts() {
    Map<Figure, Long> counts = store.counters().read();
    counts.put(Figure.WRITES, store.timeline().visibleSequence() - sequenceAtOpen);
    return counts;
  }

  /** Starts again for a new tree, since filters may then grow past the old one's budget. */
  private Tables readTables(FilterPolicy policy) {
    View view;
    TreeFigures figures;
    do {
      view = store.versions().lastView();
      figures = latest.updatedTo(view.tree());
      latest = figures;
    } while (view.tree() != store.versions().lastView().tree());
    return new Tables(
        view, figures, FilterBudget.bytes(policy, figures::hashes, figures.rangeFilterBytes()));
  }

  private Stats readOpen() {
    boolean hasWork = scheduler.hasWork();
    Tables read = store.installer().filters().underOnePlan(this::readTables);
    View view = read.view;
    Tree tree = view.tree();
    TreeFigures tables = read.figures;
    Optional<Throwable> writeFailure = store.health().writeFailure();
    Scans.Held held = scans.heldBeyond(view);

    Map<Figure, Long> figures = counts();
    figures.put(Figure.FILTER_BYTES, tables.filterBytes());
    figures.put(Figure.RANGE_FILTER_BYTES, tables.rangeFilterBytes());
    figures.put(Figure.UNFILTERED_TABLES, tables.unfilteredTables());
    figures.put(Figure.INDEX_BYTES, tables.indexBytes());
    figures.put(Figure.RANGE_DELETION_BYTES, tables.rangeDeletionBytes());
    figures.put(Figure.MEMTABLE_BYTES, view.memtableHeapBytes() + held.memtableBytes());
    figures.put(Figure.BLOCK_CACHE_BYTES, cache.usedBytes());
    figures.put(Figure.TABLE_BYTES, tree.fileBytes());
    figures.put(
        Figure.DISK_BYTES,
        tree.fileBytes()
            + held.fileBytes()
            + store.logs().bytes()
            + store.versions().manifestBytes());
    figures.put(Figure.SORTED_RUNS, (long) tree.runCount());
    figures.put(Figure.TABLES, (long) tree.tableCount());
    figures.put(Figure.ESTIMATED_KEYS, keys.of(view));
    figures.put(Figure.OPEN_CURSORS, (long) held.scans());
    figures.put(Figure.CURSOR_BYTES, held.heapBytes());
    figures.put(Figure.OPEN_SNAPSHOTS, (long) store.timeline().openSnapshots());
    figures.put(Figure.FILTER_BUDGET_BYTES, read.budget.orElse(0));
    figures.put(
        Figure.FILTER_BUDGET_EXCEEDED,
        oneIf(tables.filterBytes() > read.budget.orElse(Long.MAX_VALUE)));
    figures.put(Figure.BACKGROUND_WORK_PENDING, oneIf(hasWork));
    figures.put(Figure.WRITE_FAILURE, oneIf(writeFailure.isPresent()));
    figures.put(Figure.DAMAGED_TABLES, (long) tables.damaged().size());
    return new StoreFigures(
        StoreFigures.byName(figures),
        store.counters().readWork(),
        tables.tables(),
        read.budget,
        writeFailure,
        tables.damaged());
  }

  private static long oneIf(boolean isSo) {
    return isSo ? 1 : 0;
  }
}
