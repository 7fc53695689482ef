package io.bloomery.internal.metrics;

import io.bloomery.stats.Stats;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The figures of {@link Stats} by name. Users' dashboards depend on these names, so none may go.
 */
final class NamedFigures {
  private NamedFigures() {}

  static Map<String, Long> of(Stats stats) {
    Map<String, Long> figures = new LinkedHashMap<>();
    figures.put("gets", stats.gets());
    figures.put("filterChecks", stats.filterChecks());
    figures.put("filterRejections", stats.filterRejections());
    figures.put("falsePositives", stats.falsePositives());
    figures.put("unfilteredProbes", stats.unfilteredProbes());
    figures.put("prefixChecks", stats.prefixChecks());
    figures.put("prefixRejections", stats.prefixRejections());
    figures.put("blockCacheHits", stats.blockCacheHits());
    figures.put("blockReads", stats.blockReads());
    figures.put("bytesRead", stats.bytesRead());
    figures.put("logBytesWritten", stats.logBytesWritten());
    figures.put("logSyncs", stats.logSyncs());
    figures.put("flushes", stats.flushes());
    figures.put("flushBytesWritten", stats.flushBytesWritten());
    figures.put("compactions", stats.compactions());
    figures.put("compactionBytesRead", stats.compactionBytesRead());
    figures.put("compactionBytesWritten", stats.compactionBytesWritten());
    figures.put("stalls", stats.stalls());
    figures.put("stallNanos", stats.stallNanos());
    figures.put("backgroundFailures", stats.backgroundFailures());
    figures.put("filterBytes", stats.filterBytes());
    figures.put("unfilteredTables", stats.unfilteredTables());
    figures.put("indexBytes", stats.indexBytes());
    figures.put("memtableBytes", stats.memtableBytes());
    figures.put("blockCacheBytes", stats.blockCacheBytes());
    figures.put("tableBytes", stats.tableBytes());
    figures.put("diskBytes", stats.diskBytes());
    figures.put("sortedRuns", stats.sortedRuns());
    figures.put("tables", stats.tables());
    figures.put("estimatedKeys", stats.estimatedKeys());
    figures.put("openCursors", stats.openCursors());
    figures.put("cursorBytes", stats.cursorBytes());
    figures.put("openSnapshots", stats.openSnapshots());
    figures.put("filterBudgetBytes", stats.filterBudgetBytes().orElse(0));
    figures.put("filterBudgetExceeded", stats.filterBudgetExceeded() ? 1L : 0L);
    figures.put("backgroundWorkPending", stats.backgroundWorkPending() ? 1L : 0L);
    figures.put("writeFailure", stats.writeFailure().isPresent() ? 1L : 0L);
    figures.put("damagedTables", (long) stats.damagedTables().size());
    return Collections.unmodifiableMap(figures);
  }
}
