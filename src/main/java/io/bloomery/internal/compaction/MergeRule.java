package io.bloomery.internal.compaction;

import io.bloomery.internal.compaction.Compaction.Reason;
import io.bloomery.internal.compaction.Shape.Window;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.table.TableProperties;
import io.bloomery.internal.version.Retention;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one rule: a merge runs when its gain is worth its cost. The cost is the bytes that it writes.
 * The gain is counted in such bytes too, and has three parts.
 *
 * <ul>
 *   <li>The bytes that it frees.
 *   <li>The time that readers have already lost to these tables. However long they go on, waiting
 *       until that equals the cost is at most twice as dear as the best choice (ski rental).
 *   <li>The bytes that join a larger table or run, so that there are fewer to ask in future.
 * </ul>
 *
 * <p>Every gain is used up by the merge that it pays for, so a store that takes no writes comes to
 * rest.
 *
 * @param isAtRest whether the writers have paused, so that a merge takes nothing from them
 */
public record MergeRule(
    long memtableBytes, long tableBytes, Retention retention, boolean isAtRest) {
  /** A freed byte is worth this many written ones. So a merge runs when a third is dead. */
  private static final int FREED_WEIGHT = 2;

  private static final int FREED_WEIGHT_AT_REST = 10;

  /** Small tables are joined when the result is three times as large as the largest of them. */
  private static final double SMALL_JOIN_WEIGHT = 1.5;

  /** At rest, runs of any size are joined when the result is half as large again. */
  private static final double JOIN_WEIGHT_AT_REST = 3;

  /** Rows that expire go more cheaply among those of their own age, so six runs must gather. */
  private static final double EXPIRING_JOIN_WEIGHT_AT_REST = 1.2;

  /** A merge writes about this many bytes in the time of one step of a reader. */
  private static final int BYTES_PER_STEP = 16;

  /** A table under this part of a full one is small. The syncs of a job cost as much. */
  private static final int SMALL_IS_ONE_IN = 8;

  /** A memtable is not flushed to free less than this part of a full one. */
  private static final int TRIFLE_IS_ONE_IN = 256;

  /** What a deletion takes beside its key. */
  private static final int DELETION_BYTES = 10;

  /**
   * A layer of range deletions whose snapshot has closed counts as this share of its table. It
   * takes heap, and keeps tombstones that a merge would flatten away.
   */
  private static final double COST_OF_A_LAYER = 0.25;

  /** The three parts of a merge's gain, and its cost. All are in bytes before compression. */
  public record Weighing(double forSpace, double forReaders, double forJoining, long cost) {
    public double gain() {
      return forSpace + forReaders + forJoining;
    }
  }

  /**
   * Returns the plan to merge some tables of a window, or null if the gain is not worth the cost.
   */
  @Nullable Compaction planIfWorthIt(List<TableFacts> tables, Window window, Shape tree) {
    Weighing weighing = weigh(tables, window, tree);
    return weighing.gain() > 0 && weighing.gain() >= weighing.cost
        ? new Compaction(largestPart(weighing), window, tables, List.of(), weighing)
        : null;
  }

  private Weighing weigh(List<TableFacts> tables, Window window, Shape tree) {
    int oldestRun = tables.stream().mapToInt(TableFacts::run).max().orElseThrow();
    boolean reachesBottom = window.oldest() == tree.runCount() - 1;
    long freed = 0;
    long expired = 0;
    long steps = 0;
    for (TableFacts table : tables) {
      boolean sinks = table.run() < oldestRun;
      long dead = deadBytes(table, reachesBottom && (sinks || isSeenByAll(table)));
      boolean hasExpired = table.properties().earliestExpiry() <= retention.expiryHorizon();
      freed += dead;
      expired += isDueToExpiry(table) ? table.rawBytes() : 0;
      steps += sinks || hasExpired || dead > 0 ? table.wastedSteps() : 0;
      steps += sinks ? table.detourSteps() : 0;
    }
    return new Weighing(
        (double) freed * freedWeight() + expired,
        gainForReaders(steps),
        gainOfJoining(tables),
        TableFacts.sum(tables, TableFacts::rawBytes) - freed);
  }

  private Reason largestPart(Weighing gain) {
    if (gain.forJoining > Math.max(gain.forSpace, gain.forReaders)) {
      return isAtRest ? Reason.REST : Reason.MANY_RUNS;
    }
    return gain.forSpace >= gain.forReaders ? Reason.GARBAGE : Reason.READERS;
  }

  /**
   * Rows that go on expiring would make each rewrite the cause of the next. So they gain nothing
   * until the time that the table has worked out for itself, and then just pay for that table.
   */
  private boolean isDueToExpiry(TableFacts table) {
    return table.properties().reclaimAt() <= retention.expiryHorizon();
  }

  private long deadBytes(TableFacts table, boolean dropsDeletions) {
    TableProperties properties = table.properties();
    double dead = table.hiddenShare() * table.rawBytes();
    if (isSeenByAll(table)) {
      int spareLayers = Math.max(0, table.rangeDeletions().layerCount() - 1);
      dead += properties.supersededBytes() + COST_OF_A_LAYER * spareLayers * table.rawBytes();
    }
    if (dropsDeletions) {
      long deletions = properties.deletions() + 2 * properties.rangeDeletions();
      dead +=
          properties.deletions() == properties.entries()
              ? table.rawBytes()
              : deletions * (table.smallestKey().length + DELETION_BYTES);
    }
    return Math.min(table.rawBytes(), (long) dead);
  }

  private int freedWeight() {
    return isAtRest ? FREED_WEIGHT_AT_REST : FREED_WEIGHT;
  }

  private double gainForReaders(long steps) {
    return Math.max(0, steps * BYTES_PER_STEP - memtableBytes / SMALL_IS_ONE_IN);
  }

  /** While writers go on, runs of full tables gain nothing by this, and pile up. */
  private double gainOfJoining(List<TableFacts> tables) {
    Map<Integer, Long> fullBytesByRun = new HashMap<>();
    long bytes = 0;
    long largest = 0;
    for (TableFacts table : tables) {
      long part = table.rawBytes();
      bytes += part;
      largest =
          Math.max(
              largest, isSmall(part) ? part : fullBytesByRun.merge(table.run(), part, Long::sum));
    }
    boolean areSmall = fullBytesByRun.isEmpty();
    if (!isAtRest) {
      return areSmall ? SMALL_JOIN_WEIGHT * (bytes - largest) : 0;
    }
    boolean willExpire =
        !areSmall
            && tables.stream().anyMatch(table -> table.properties().reclaimAt() != Entry.NEVER);
    return (willExpire ? EXPIRING_JOIN_WEIGHT_AT_REST : JOIN_WEIGHT_AT_REST) * (bytes - largest);
  }

  /** Judged before compression, since a table that compresses well holds no fewer rows. */
  boolean isSmall(long rawBytes) {
    return rawBytes < tableBytes / SMALL_IS_ONE_IN;
  }

  /** Returns whether a table with this share of dead bytes is worth rewriting for that alone. */
  boolean isWorthRewriting(double deadShare) {
    return deadShare * freedWeight() >= 1 - deadShare;
  }

  /** The same rule for a flush before the memtable is full. */
  public boolean isWorthFlushing(MemtableFacts memtable) {
    long freed = Math.min(memtable.bytes(), memtable.deadBytes());
    // Most of what a memtable hides in tables, it replaces with as many bytes of its own.
    double hidden = memtable.hiddenBytes() * (isAtRest ? 1.0 : 0.25);
    boolean isTrifle = freed + memtable.hiddenBytes() <= memtableBytes / TRIFLE_IS_ONE_IN;
    double gain =
        (isTrifle ? 0 : (freed + hidden) * freedWeight()) + gainForReaders(memtable.wastedSteps());
    return gain > memtable.bytes() - (isTrifle ? 0 : freed);
  }

  private boolean isSeenByAll(TableFacts table) {
    return retention.isSeenByAll(table.properties().lastSequence());
  }
}
