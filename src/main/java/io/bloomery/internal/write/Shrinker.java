package io.bloomery.internal.write;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.bytes.Bytes;
import io.bloomery.internal.compaction.Compaction;
import io.bloomery.internal.compaction.Retention;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.sstable.BlockObserver;
import io.bloomery.internal.sstable.Table;
import io.bloomery.internal.sstable.TableProperties;
import io.bloomery.internal.state.Health;
import io.bloomery.internal.tree.Tree;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds space when the disk has no room for a merge. A merge keeps all its inputs until its last
 * output is written. Shrinking rewrites one table at a time, without the entries that newer runs
 * hide, and so needs room only for what stays of that table.
 *
 * <p>Each table is read first, to learn what would stay. The oldest go first: once their values are
 * gone, the deletions in newer tables hide nothing, and go too. For the thread in the main lane.
 */
final class Shrinker {
  /** A table is rewritten to free one byte in this many. */
  private static final int WORTH_ONE_IN = 64;

  /** How often a table is read again only because more of it may have expired. */
  private static final long EXPIRY_RECHECK_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static final long NOT_WORTH_IT = Long.MAX_VALUE;

  /** What a table would shrink to, as of a write and a time. */
  private record Estimate(long sequence, long time, long bytes) {}

  private final Map<Table, Estimate> estimates = new WeakHashMap<>();
  private final Room room;
  private final Health health;

  Shrinker(Room room, Health health) {
    this.room = room;
    this.health = health;
  }

  /**
   * Returns the plan for a table that is worth shrinking and fits, or null. No merge may be
   * running.
   */
  @Nullable Compaction next(Tree tree, Retention retention) {
    long sequence =
        tree.tables().stream()
            .mapToLong(table -> table.properties().lastSequence())
            .filter(retention::isSeenByAll)
            .max()
            .orElse(0);
    for (int run = tree.runCount() - 1; run >= 0; run--) {
      for (Table table : tree.run(run).tables()) {
        Compaction plan = Compaction.shrinking(table, tree.run(run).level());
        if (mayShrink(table, tree)) {
          if (isOutdated(table, sequence, retention.expiryHorizon())) {
            long bytes = bytesThatStay(table, plan.survivors(tree, retention).entries());
            estimates.put(table, new Estimate(sequence, retention.expiryHorizon(), bytes));
          }
          if (requireNonNull(estimates.get(table)).bytes <= Math.max(0, room.bytesAfterFlush())) {
            return plan;
          }
        }
      }
    }
    return null;
  }

  /** Spares the reading of a table that has no dead entry, and lies under no newer one. */
  private static boolean mayShrink(Table table, Tree tree) {
    TableProperties properties = table.properties();
    List<Table> over = new ArrayList<>();
    tree.newerThan(table)
        .runs()
        .forEach(
            run ->
                over.addAll(
                    run.overlapping(table.smallestKey(), Bytes.successor(table.largestKey()))));
    return !table.isDamaged()
        && over.stream().noneMatch(Table::isDamaged)
        && (!over.isEmpty()
            || properties.deletions() > 0
            || properties.supersededBytes() > 0
            || properties.reclaimAt() != Entry.NEVER);
  }

  private boolean isOutdated(Table table, long sequence, long time) {
    Estimate last = estimates.get(table);
    long reclaimAt = table.properties().reclaimAt();
    return last == null
        || last.sequence < sequence
        || (reclaimAt <= last.time && time < last.time)
        || (reclaimAt <= time
            && (last.time < reclaimAt || time - last.time > EXPIRY_RECHECK_NANOS));
  }

  private long bytesThatStay(Table table, EntryCursor survivors) {
    double share =
        (bytesOf(survivors) + 1.0)
            / (bytesOf(table.cursor(KeyRange.all(), BlockObserver.NONE)) + 1);
    return (1 - share) * WORTH_ONE_IN < 1 ? NOT_WORTH_IT : (long) (share * table.fileBytes());
  }

  private long bytesOf(EntryCursor entries) {
    long bytes = 0;
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      health.checkOpen();
      bytes += entry.encodedLength();
    }
    return bytes;
  }
}
