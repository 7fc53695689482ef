package io.bloomery.internal.compaction;

import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableProperties;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * What the picker knows of a table: plain figures, with no file behind them.
 *
 * @param rawBytes about the size that the table would have without compression
 * @param wastedSteps what its dead entries have cost readers, as {@link Garbage} counts it
 * @param detourSteps what it has cost readers to ask this table at all
 * @param hiddenEntries about how many entries of older runs its range deletions hide
 * @param isTaken whether a running merge has the table as an input
 * @param isDamaged whether a read has found damage in it, so that no merge of it can succeed
 */
public record TableFacts(
    TableProperties properties,
    long fileBytes,
    long rawBytes,
    long wastedSteps,
    long detourSteps,
    RangeDeletions rangeDeletions,
    long hiddenEntries,
    boolean isTaken,
    boolean isDamaged) {
  static TableFacts of(Table table, long hiddenEntries, boolean isTaken) {
    return new TableFacts(
        table.properties(),
        table.fileBytes(),
        table.rawBytes(),
        table.traffic().wastedSteps(),
        table.traffic().detourSteps(),
        table.deletions(),
        hiddenEntries,
        isTaken,
        table.isDamaged());
  }

  static long sum(List<TableFacts> tables, ToLongFunction<TableFacts> figure) {
    return tables.stream().mapToLong(figure).sum();
  }

  /** Returns whether a merge may have this table as an input. */
  boolean isFree() {
    return !isTaken && !isDamaged;
  }

  byte[] smallestKey() {
    return properties.smallestKey();
  }

  byte[] largestKey() {
    return properties.largestKey();
  }

  /** Counts a range deletion as the entries that it hides, and at least as one. */
  long deletions() {
    return properties.deletions() + Math.max(properties.rangeDeletions(), hiddenEntries);
  }

  long values() {
    return properties.entries() - properties.deletions();
  }
}
