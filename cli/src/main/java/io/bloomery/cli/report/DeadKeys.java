package io.bloomery.cli.report;

import io.bloomery.cli.inspect.Inspection;
import io.bloomery.cli.inspect.SampledBlock;
import io.bloomery.cli.text.Figures;
import io.bloomery.error.CorruptionException;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.table.Table;
import io.bloomery.stats.TableStats;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;

/** The keys that a run still counts, though its own entry for them is a deletion or has expired. */
final class DeadKeys {
  private static final int SAMPLED_BLOCKS = 64;

  private DeadKeys() {}

  /** Returns such as "12 deleted, about 3,000 expired", or "" for none. */
  static String of(Inspection store, List<TableStats> run) {
    StringJoiner dead = new StringJoiner(", ");
    long deleted = run.stream().mapToLong(TableStats::deletions).sum();
    if (deleted > 0) {
      dead.add(Figures.count(deleted) + " deleted");
    }
    long now = TimeUnit.MILLISECONDS.toNanos(Instant.now().toEpochMilli());
    List<Table> expiring =
        run.stream()
            .map(store::table)
            .filter(table -> table.properties().earliestExpiry() <= now)
            .toList();
    if (!expiring.isEmpty()) {
      dead.add(howManyExpired(expiring, now) + " expired");
    }
    return dead.toString();
  }

  /** A table knows when its first row expires, but not how many have, so blocks are sampled. */
  private static String howManyExpired(List<Table> tables, long now) {
    List<SampledBlock> blocks = SampledBlock.from(tables, SAMPLED_BLOCKS);
    long keys = 0;
    long expired = 0;
    try {
      Entry previous = null;
      for (SampledBlock block : blocks) {
        for (Entry entry : block.entries()) {
          if (previous == null || entry.compareKey(previous) != 0) { // The newest comes first.
            keys++;
            expired += !entry.isDeletion() && !entry.isLiveAt(now) ? 1 : 0;
          }
          previous = entry;
        }
      }
    } catch (CorruptionException damage) {
      return "some";
    }
    long allKeys = tables.stream().mapToLong(table -> table.properties().keys()).sum();
    if (keys == allKeys) {
      return Figures.count(expired);
    }
    return expired == 0
        ? "a few"
        : "about " + Figures.count(Math.round((double) expired / keys * allKeys));
  }
}
