package io.bloomery.internal.metrics;

import io.bloomery.stats.Stats;
import java.util.List;
import java.util.Optional;

/**
 * What an operator watches for, at one moment. {@link Stats} says what each figure means.
 *
 * @param flushedMemtableBytes the memtables that only open cursors still keep
 */
public record HealthFigures(
    Optional<Throwable> writeFailure,
    List<String> damagedTables,
    long openCursors,
    long openSnapshots,
    long diskBytes,
    long cursorBytes,
    long flushedMemtableBytes) {}
