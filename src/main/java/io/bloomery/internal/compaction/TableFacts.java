package io.bloomery.internal.compaction;

import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableProperties;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * What the picker knows of a table: plain figures, with no file behind them. Readers' time is in
 * steps, and a step is a cursor passing one entry.
 *
 * @param run the place of its run, where 0 is the newest
 * @param rawBytes about the size that the table would have without compression
 * @param hiddenShare about how much of it newer runs hide from every reader, from 0 to 1
 * @param wastedSteps what its dead entries and range deletions have cost readers
 * @param detourSteps what it has cost readers to ask this table at all
 * @param isDamaged whether a read has found damage in it, so that no merge of it can succeed
 */
public record TableFacts(
    int run,
    TableProperties properties,
    long fileBytes,
    long rawBytes,
    double hiddenShare,
    long wastedSteps,
    long detourSteps,
    RangeDeletions rangeDeletions,
    boolean isDamaged) {

  static TableFacts of(Table table, int run, double hiddenShare) {
    return new TableFacts(
        run,
        table.properties(),
        table.fileBytes(),
        table.rawBytes(),
        hiddenShare,
        table.traffic().wastedSteps(),
        table.traffic().detourSteps(),
        table.deletions(),
        table.isDamaged());
  }

  static long sum(List<TableFacts> tables, ToLongFunction<TableFacts> figure) {
    long sum = 0;
    for (TableFacts table : tables) {
      sum += figure.applyAsLong(table);
    }
    return sum;
  }

  byte[] smallestKey() {
    return properties.smallestKey();
  }

  byte[] largestKey() {
    return properties.largestKey();
  }
}
