package io.bloomery.internal.engine;

import io.bloomery.internal.budget.FilterBudget;
import io.bloomery.internal.cache.BlockCache;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.metrics.StoreFigures;
import io.bloomery.internal.metrics.TableFigures;
import io.bloomery.internal.read.Scans;
import io.bloomery.internal.schedule.Scheduler;
import io.bloomery.internal.schedule.StoreParts;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Tree;
import io.bloomery.internal.version.View;
import io.bloomery.options.FilterPolicy;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Gathers a store's {@link Figure figures} from its parts. It starts no work. */
record StatsReader(StoreParts store, Scheduler scheduler, Scans scans, BlockCache cache) {
  Stats read() {
    // Any index that is not loaded yet is read here, where no flush waits for it.
    store.versions().view().tree().tables().forEach(Table::index);
    boolean hasWork = scheduler.hasWork();
    return store
        .installer()
        .filters()
        .whileSteady(policy -> read(store.versions().view(), policy, hasWork));
  }

  private Stats read(View view, FilterPolicy policy, boolean hasWork) {
    Tree tree = view.tree();
    List<TableStats> tables = tableStatsOf(tree);
    List<String> damaged =
        tree.tables().stream()
            .filter(Table::isDamaged)
            .map(table -> table.path().getFileName().toString())
            .toList();
    long filterBytes = tables.stream().mapToLong(TableStats::filterBytes).sum();
    long rangeFilterBytes = tables.stream().mapToLong(TableStats::rangeFilterBytes).sum();
    OptionalLong budget = FilterBudget.bytes(policy, tree, rangeFilterBytes);
    Optional<Throwable> writeFailure = store.health().writeFailure();
    Scans.Held held = scans.heldBeyond(view);

    Map<Figure, Long> figures = store.counters().read();
    figures.put(Figure.FILTER_BYTES, filterBytes);
    figures.put(Figure.RANGE_FILTER_BYTES, rangeFilterBytes);
    figures.put(
        Figure.UNFILTERED_TABLES,
        tables.stream().filter(table -> table.filterBytes() == table.rangeFilterBytes()).count());
    figures.put(
        Figure.INDEX_BYTES,
        tree.tables().stream().mapToLong(table -> table.index().memoryBytes()).sum());
    figures.put(
        Figure.RANGE_DELETION_BYTES,
        tree.tables().stream().mapToLong(table -> table.deletions().memoryBytes()).sum());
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
    figures.put(Figure.TABLES, (long) tables.size());
    figures.put(Figure.ESTIMATED_KEYS, estimatedKeys(view));
    figures.put(Figure.OPEN_CURSORS, (long) held.scans());
    figures.put(Figure.CURSOR_BYTES, held.heapBytes());
    figures.put(Figure.OPEN_SNAPSHOTS, (long) store.timeline().openSnapshots());
    figures.put(Figure.FILTER_BUDGET_BYTES, budget.orElse(0));
    figures.put(Figure.FILTER_BUDGET_EXCEEDED, oneIf(filterBytes > budget.orElse(Long.MAX_VALUE)));
    figures.put(Figure.BACKGROUND_WORK_PENDING, oneIf(hasWork));
    figures.put(Figure.WRITE_FAILURE, oneIf(writeFailure.isPresent()));
    figures.put(Figure.DAMAGED_TABLES, (long) damaged.size());
    return new StoreFigures(
        StoreFigures.byName(figures),
        store.counters().readWork(),
        tables,
        budget,
        writeFailure,
        damaged);
  }

  private static long oneIf(boolean isSo) {
    return isSo ? 1 : 0;
  }

  private static List<TableStats> tableStatsOf(Tree tree) {
    List<TableStats> tables = new ArrayList<>();
    for (int run = 0; run < tree.runCount(); run++) {
      for (Table table : tree.run(run).tables()) {
        tables.add(TableFigures.of(table, tree.run(run).level(), run));
      }
    }
    return List.copyOf(tables);
  }

  /** A deletion is no key itself, and probably removes one from an older run. */
  private static long estimatedKeys(View view) {
    Tree tree = view.tree();
    long keys = 0;
    for (Memtable memtable : view.memtables()) {
      keys +=
          memtable.values()
              - memtable.deletions()
              - tree.entriesUnder(memtable.tombstones(Entry.NEWEST));
    }
    for (Table table : tree.tables()) {
      keys +=
          table.properties().keys()
              - 2 * table.properties().deletions()
              - tree.entriesHiddenBy(table);
    }
    return Math.max(0, keys);
  }
}
