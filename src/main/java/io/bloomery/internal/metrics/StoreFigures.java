package io.bloomery.internal.metrics;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.tree.Tree;
import io.bloomery.internal.tree.View;
import io.bloomery.stats.FilterKind;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A store's counters and its state at one moment. */
public record StoreFigures(Map<Counter, Long> counts, State state, HealthFigures health)
    implements Stats {
  /** The figures that are not counted up, and so are not subtracted. */
  public record State(
      List<TableStats> tables,
      OptionalLong filterBudgetBytes,
      long sortedRuns,
      long indexBytes,
      long memtableBytes,
      long blockCacheBytes,
      long estimatedKeys,
      boolean backgroundWorkPending) {

    public static State of(
        View view,
        OptionalLong filterBudgetBytes,
        long blockCacheBytes,
        boolean backgroundWorkPending) {
      Tree tree = view.tree();
      List<TableStats> tables = new ArrayList<>();
      long indexBytes = 0;
      long keys =
          view.memtables().stream()
              .mapToLong(
                  memtable ->
                      memtable.values()
                          - memtable.deletions()
                          - tree.entriesUnder(memtable.spans(Entry.NEWEST)))
              .sum();
      for (int run = 0; run < tree.runCount(); run++) {
        for (Table table : tree.run(run).tables()) {
          tables.add(TableFigures.of(table, tree.run(run).level(), run));
          indexBytes += table.index().memoryBytes();
          // A deletion is no key itself, and probably removes one from an older run.
          keys +=
              table.properties().keys()
                  - 2 * table.properties().deletions()
                  - tree.entriesHiddenBy(table);
        }
      }
      return new State(
          List.copyOf(tables),
          filterBudgetBytes,
          tree.runCount(),
          indexBytes,
          view.memtableBytes(),
          blockCacheBytes,
          Math.max(0, keys),
          backgroundWorkPending);
    }
  }

  private long count(Counter counter) {
    return counts.getOrDefault(counter, 0L);
  }

  @Override
  public Stats minus(Stats earlier) {
    if (!(earlier instanceof StoreFigures before)) {
      throw new IllegalArgumentException("earlier must be the result of Store.stats()");
    }
    Map<Counter, Long> difference = new EnumMap<>(Counter.class);
    counts.forEach((counter, count) -> difference.put(counter, count - before.count(counter)));
    return new StoreFigures(difference, state, health);
  }

  @Override
  public long filterChecks() {
    return filterRejections() + falsePositives() + count(Counter.TRUE_POSITIVES);
  }

  @Override
  public long gets() {
    return count(Counter.GETS);
  }

  @Override
  public long filterRejections() {
    return count(Counter.FILTER_REJECTIONS);
  }

  @Override
  public long falsePositives() {
    return count(Counter.FALSE_POSITIVES);
  }

  @Override
  public long unfilteredProbes() {
    return count(Counter.UNFILTERED_PROBES);
  }

  @Override
  public long prefixChecks() {
    return count(Counter.PREFIX_CHECKS);
  }

  @Override
  public long prefixRejections() {
    return count(Counter.PREFIX_REJECTIONS);
  }

  @Override
  public long blockCacheHits() {
    return count(Counter.BLOCK_CACHE_HITS);
  }

  @Override
  public long blockReads() {
    return count(Counter.BLOCK_READS);
  }

  @Override
  public long bytesRead() {
    return count(Counter.BYTES_READ);
  }

  @Override
  public long logBytesWritten() {
    return count(Counter.LOG_BYTES_WRITTEN);
  }

  @Override
  public long logSyncs() {
    return count(Counter.LOG_SYNCS);
  }

  @Override
  public long flushes() {
    return count(Counter.FLUSHES);
  }

  @Override
  public long flushBytesWritten() {
    return count(Counter.FLUSH_BYTES_WRITTEN);
  }

  @Override
  public long compactions() {
    return count(Counter.COMPACTIONS);
  }

  @Override
  public long compactionBytesRead() {
    return count(Counter.COMPACTION_BYTES_READ);
  }

  @Override
  public long compactionBytesWritten() {
    return count(Counter.COMPACTION_BYTES_WRITTEN);
  }

  @Override
  public long stalls() {
    return count(Counter.STALLS);
  }

  @Override
  public long stallNanos() {
    return count(Counter.STALL_NANOS);
  }

  @Override
  public long filterBytes() {
    return state.tables.stream().mapToLong(TableStats::filterBytes).sum();
  }

  @Override
  public OptionalLong filterBudgetBytes() {
    return state.filterBudgetBytes;
  }

  @Override
  public boolean filterBudgetExceeded() {
    return filterBytes() > state.filterBudgetBytes.orElse(Long.MAX_VALUE);
  }

  @Override
  public long tablesWith(FilterKind kind) {
    return state.tables.stream().filter(table -> table.filterKind() == kind).count();
  }

  @Override
  public long unfilteredTables() {
    return state.tables.stream().filter(table -> table.filterBytes() == 0).count();
  }

  @Override
  public long tableBytes() {
    return state.tables.stream().mapToLong(TableStats::fileBytes).sum();
  }

  @Override
  public long tables() {
    return state.tables.size();
  }

  @Override
  public long indexBytes() {
    return state.indexBytes;
  }

  @Override
  public long memtableBytes() {
    return state.memtableBytes + health.flushedMemtableBytes();
  }

  @Override
  public long blockCacheBytes() {
    return state.blockCacheBytes;
  }

  @Override
  public long sortedRuns() {
    return state.sortedRuns;
  }

  @Override
  public long estimatedKeys() {
    return state.estimatedKeys;
  }

  @Override
  public boolean backgroundWorkPending() {
    return state.backgroundWorkPending;
  }

  @Override
  public List<TableStats> tableStats() {
    return state.tables;
  }

  @Override
  public long backgroundFailures() {
    return count(Counter.BACKGROUND_FAILURES);
  }

  @Override
  public Optional<Throwable> writeFailure() {
    return health.writeFailure();
  }

  @Override
  public List<String> damagedTables() {
    return health.damagedTables();
  }

  @Override
  public long openCursors() {
    return health.openCursors();
  }

  @Override
  public long cursorBytes() {
    return health.cursorBytes();
  }

  @Override
  public long openSnapshots() {
    return health.openSnapshots();
  }

  @Override
  public long diskBytes() {
    return health.diskBytes();
  }

  @Override
  public Map<String, Long> asMap() {
    return NamedFigures.of(this);
  }

  @Override
  public String toString() {
    return tables()
        + " tables in "
        + sortedRuns()
        + " sorted runs, "
        + counts.toString().toLowerCase(Locale.ROOT);
  }
}
