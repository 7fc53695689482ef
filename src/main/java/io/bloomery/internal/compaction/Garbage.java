package io.bloomery.internal.compaction;

import io.bloomery.internal.compaction.Compaction.Reason;
import io.bloomery.internal.compaction.Shape.Run;
import io.bloomery.internal.table.TableProperties;
import io.bloomery.internal.version.Retention;
import io.bloomery.internal.version.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rule that removes dead entries where no level is full. A merge must be worth what it
 * rewrites, in one of two ways.
 *
 * <ul>
 *   <li>It frees a good share of those bytes.
 *   <li>Readers have already spent as much time on the dead entries as the merge will take. However
 *       long they go on, that is at most twice the cost of the best choice (the ski rental rule).
 * </ul>
 *
 * <p>Time is counted in steps: one step is a cursor passing one entry. Only a merge can tell which
 * of the rows under some deletions a snapshot still sees, so deletions sink whatever snapshots are
 * open. Those that reach the last level wait there for the snapshots to close, so no merge is
 * chosen again and again.
 */
final class Garbage {
  /** A merge is worth it if it frees one byte in this many. */
  private static final int WORTH_ONE_IN = 5;

  /** A merge rewrites about this many bytes in the time of one step. */
  private static final int BYTES_PER_STEP = 16;

  /** What the syncs of any flush or merge are taken to cost, in rewritten bytes. */
  private final long overheadBytes;

  /** A memtable is not flushed to free less than this. */
  private final long minFreedBytes;

  private final Levels levels;

  Garbage(long memtableBytes, Levels levels) {
    this.overheadBytes = memtableBytes / 8;
    this.minFreedBytes = memtableBytes / 256;
    this.levels = levels;
  }

  /**
   * Returns the plan to drop each table that a newer one's range tombstones hide from all readers.
   */
  static @Nullable Compaction covered(Shape tree, Retention retention) {
    long oldestReader = retention.firstReaderOf(0);
    List<Run> covered = new ArrayList<>();
    List<Run> hiders = new ArrayList<>();
    for (Run run : tree.runs()) {
      List<TableFacts> hidden =
          run.tables().stream()
              .filter(table -> !table.isTaken() && isCovered(table, hiders, oldestReader))
              .toList();
      if (!hidden.isEmpty()) {
        covered.add(new Run(run.level(), hidden));
      }
      if (run.tables().stream().anyMatch(table -> !table.rangeDeletions().isEmpty())) {
        hiders.add(run);
      }
    }
    return covered.isEmpty()
        ? null
        : new Compaction(Reason.COVERED, covered, covered.get(0).level(), false);
  }

  private static boolean isCovered(TableFacts table, List<Run> newer, long sequence) {
    return newer.stream()
        .flatMap(run -> run.overlapping(List.of(table)).tables().stream())
        .anyMatch(
            over ->
                over.rangeDeletions().coversAll(table.smallestKey(), table.largestKey(), sequence));
  }

  /** Returns every merge that is worth its cost, the most urgent first. Some may share a table. */
  Stream<Compaction> merges(Shape tree, Retention retention) {
    Stream<Compaction> pushes =
        stretchesThatCanSink(tree).stream()
            .flatMap(
                upper -> {
                  Reason reason = reasonToPushDown(upper, tree, retention);
                  return Stream.ofNullable(
                      reason == null ? null : levels.pushDown(reason, tree, upper));
                });
    Stream<Compaction> rewrites =
        tree.runs().stream()
            .flatMap(run -> run.tables().stream().filter(TableFacts::isFree).map(run::only))
            .flatMap(
                single -> {
                  Reason reason = reasonToRewrite(single.tables().get(0), retention);
                  return Stream.ofNullable(
                      reason == null ? null : levels.rewrite(reason, tree, single));
                });
    return Stream.concat(pushes, rewrites);
  }

  /**
   * Merges level 0 before it is full, once readers have spent as long on asking its runs as that
   * will take. Only what they have spent since the last flush counts, so a store that is busy with
   * writes does not merge more often.
   */
  @Nullable Compaction forReaders(Shape tree) {
    List<Run> level0 = tree.runsAt(0);
    if (level0.isEmpty() || tree.oldestFreeRuns().size() < level0.size()) {
      return null;
    }
    long sinceFlush = TableFacts.sum(level0.get(0).tables(), TableFacts::detourSteps);
    long steps =
        level0.stream()
            .mapToLong(
                run -> Math.min(sinceFlush, TableFacts.sum(run.tables(), TableFacts::detourSteps)))
            .sum();
    Compaction plan =
        isPaidFor(0, steps) ? levels.pushDown(Reason.WASTED_READS, tree, level0) : null;
    return plan != null
            && plan.inputs().size() > 1
            && isPaidFor(TableFacts.sum(Shape.tablesOf(plan.inputs()), TableFacts::rawBytes), steps)
        ? plan
        : null;
  }

  /** A run of level 0 must take the older ones along. In a deeper level, a table can go alone. */
  private static List<List<Run>> stretchesThatCanSink(Shape tree) {
    List<List<Run>> stretches = new ArrayList<>();
    List<Run> level0 = tree.oldestFreeRuns();
    for (int from = 0; from < level0.size(); from++) {
      stretches.add(level0.subList(from, level0.size()));
    }
    for (Run run : tree.runs()) {
      if (run.level() > 0) {
        run.tables().stream()
            .filter(TableFacts::isFree)
            .forEach(table -> stretches.add(List.of(run.only(table))));
      }
    }
    return stretches;
  }

  /**
   * A deletion frees nothing until it meets the value that it hides, which may be in any deeper
   * level. So the cost is that of all the tables under it, though this merge takes one step down.
   */
  private @Nullable Reason reasonToPushDown(List<Run> upper, Shape tree, Retention retention) {
    List<TableFacts> tables = new ArrayList<>(Shape.tablesOf(upper));
    boolean canSink = upper.get(0).level() < Tree.LAST_LEVEL;
    long deletions =
        TableFacts.sum(
            tables, table -> (canSink || isSeenByAll(table, retention)) ? table.deletions() : 0);
    long wastedSteps = TableFacts.sum(tables, TableFacts::wastedSteps);
    if (deletions == 0 && wastedSteps == 0) {
      return null;
    }
    tables.addAll(tree.tablesUnder(upper));
    if (deletions > 0 && deletions * WORTH_ONE_IN >= TableFacts.sum(tables, TableFacts::values)) {
      return Reason.DELETIONS;
    }
    boolean canHelp = deletions > 0 || tables.size() > 1;
    return canHelp && isPaidFor(TableFacts.sum(tables, TableFacts::rawBytes), wastedSteps)
        ? Reason.WASTED_READS
        : null;
  }

  /** Expired values and old versions go when their own table is rewritten, with nothing else. */
  private @Nullable Reason reasonToRewrite(TableFacts table, Retention retention) {
    TableProperties properties = table.properties();
    if (properties.reclaimAt() <= retention.expiryHorizon()) {
      return Reason.EXPIRY;
    }
    long oldVersionBytes = isSeenByAll(table, retention) ? properties.supersededBytes() : 0;
    if (oldVersionBytes * WORTH_ONE_IN >= table.rawBytes()) {
      return Reason.CLOSED_SNAPSHOTS;
    }
    boolean canHelp =
        oldVersionBytes > 0 || properties.earliestExpiry() <= retention.expiryHorizon();
    return canHelp && isPaidFor(table.rawBytes(), table.wastedSteps()) ? Reason.WASTED_READS : null;
  }

  /** A flush drops the memtable's own dead entries, and shows its deletions to the picker. */
  boolean isWorthFlushing(MemtableFacts memtable, Shape tree) {
    List<TableFacts> tables = Shape.tablesOf(tree.runs());
    long storeBytes = memtable.bytes() + TableFacts.sum(tables, TableFacts::fileBytes);
    long values = memtable.values() + TableFacts.sum(tables, TableFacts::values);

    double hiddenShare = (double) memtable.deletions() / Math.max(1, values);
    return freesEnough(hiddenShare * storeBytes, storeBytes)
        || freesEnough((double) memtable.expiredBytes(), memtable.bytes())
        || isPaidFor(memtable.bytes(), memtable.wastedSteps());
  }

  private boolean freesEnough(double freedBytes, long ofBytes) {
    return freedBytes > minFreedBytes && freedBytes * WORTH_ONE_IN >= ofBytes;
  }

  private boolean isPaidFor(long rewrittenBytes, long wastedSteps) {
    return wastedSteps * BYTES_PER_STEP > rewrittenBytes + overheadBytes;
  }

  private static boolean isSeenByAll(TableFacts table, Retention retention) {
    return retention.isSeenByAll(table.properties().lastSequence());
  }
}
