package io.bloomery.internal.compaction;

import static io.bloomery.internal.version.Tree.LAST_LEVEL;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.compaction.Compaction.Reason;
import io.bloomery.internal.compaction.Shape.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rule that keeps the runs few.
 *
 * <p>Each level aims at a tenth of the size of the one below, counted up from the last level's real
 * size, as in RocksDB's dynamic leveling. About nine tenths of the data is then in the last level
 * however large the store is, and levels that are not needed yet stay empty. Level 0 is merged into
 * the first level in use, the base. When that must wait, the runs of level 0 are merged with each
 * other.
 */
final class Levels {
  /** Level 0 is full at this many runs, or at the bytes of twice as many memtables. */
  private static final int LEVEL_0_TARGET = 4;

  /** At this many, the newest runs are merged with each other if no other merge can take them. */
  private static final int LEVEL_0_CROWD = 6;

  private static final double NEARLY_FULL = 0.75;
  private static final int GROWTH = 10;
  private static final int MEMTABLES_PER_BASE = 16;

  private final long smallFlushBytes;
  private final long maxLevel0Bytes;
  private final long maxBaseBytes;
  private final long tableBytes;
  private final SmallTables smallTables;

  Levels(long memtableBytes, long tableBytes, SmallTables smallTables) {
    this.smallFlushBytes = memtableBytes / 8;
    this.maxLevel0Bytes = 2 * LEVEL_0_TARGET * memtableBytes;
    this.maxBaseBytes = MEMTABLES_PER_BASE * memtableBytes;
    this.tableBytes = tableBytes;
    this.smallTables = smallTables;
  }

  /** Returns a merge for the level that is furthest over its target, or null if none is. */
  @Nullable Compaction next(Shape tree) {
    Compaction chosen = null;
    double highest = 1;
    for (int level = LAST_LEVEL - 1; level >= 0; level--) {
      double fill = fill(tree, level);
      Compaction plan = fill < highest ? null : relieve(tree, level);
      if (plan != null) {
        chosen = plan;
        highest = fill;
      }
    }
    return chosen;
  }

  /** Returns a merge of the newest runs of level 0 that fits in {@code roomBytes}, or null. */
  @Nullable Compaction withinLevel0(Shape tree, long roomBytes) {
    List<Run> runs = tree.newestFreeRuns();
    int fitting = 0;
    for (long left = roomBytes; fitting < runs.size(); fitting++) {
      left -= Compaction.roomFor(runs.get(fitting).fileBytes());
      if (left < 0) {
        break;
      }
    }
    return runs.size() < LEVEL_0_CROWD
        ? null
        : mergeNewest(runs.subList(0, fitting), LEVEL_0_TARGET);
  }

  private double fill(Shape tree, int level) {
    if (level > 0) {
      return (double) tree.level(level).fileBytes() / Math.max(1, targetBytes(tree, level));
    }
    List<Run> runs = tree.oldestFreeRuns();
    int small = smallFlushes(runs).size();
    double count = Math.max(small, runs.size() - small);
    return Math.max(count / LEVEL_0_TARGET, (double) fileBytes(runs) / maxLevel0Bytes);
  }

  /**
   * Returns the newest runs up to the first that is not small. They are counted apart from the
   * others. Otherwise one flush of a few rows could fill level 0, and cause a merge of three full
   * ones.
   */
  private List<Run> smallFlushes(List<Run> level0) {
    return level0.stream()
        .takeWhile(run -> TableFacts.sum(run.tables(), TableFacts::rawBytes) < smallFlushBytes)
        .toList();
  }

  /** Returns 0 for a level that is not in use: level 0 can still be merged into a deeper one. */
  private long targetBytes(Shape tree, int level) {
    long target = tree.level(LAST_LEVEL).fileBytes();
    for (int below = LAST_LEVEL; below > level; below--) {
      target = target > maxBaseBytes ? target / GROWTH : 0;
    }
    return target;
  }

  private @Nullable Compaction relieve(Shape tree, int level) {
    return level == 0 ? relieveLevel0(tree) : pushCheapestTable(tree, tree.level(level));
  }

  /** A few small flushes are not worth rewriting the base for, so they are merged in level 0. */
  private @Nullable Compaction relieveLevel0(Shape tree) {
    List<Run> upper = tree.oldestFreeRuns();
    List<Run> small = smallFlushes(upper);
    if (small.size() >= LEVEL_0_TARGET && small.size() < upper.size()) {
      return mergeNewest(small, LEVEL_0_TARGET);
    }
    Compaction plan = pushDown(Reason.FULL_LEVEL, tree, upper);
    if (plan != null
        && (plan.isMove() || costPerByte(upper, tree.level(plan.outputLevel())) <= GROWTH)) {
      return plan;
    }
    return mergeNewest(tree.newestFreeRuns(), LEVEL_0_TARGET);
  }

  private @Nullable Compaction pushCheapestTable(Shape tree, Run run) {
    Run below = tree.level(levelBelow(tree, run.level()));
    return run.tables().stream()
        .filter(TableFacts::isFree)
        .map(table -> List.of(run.only(table)))
        .filter(upper -> outputLevel(tree, upper) > run.level())
        .min(Comparator.comparingDouble(upper -> costPerByte(upper, below)))
        .map(upper -> pushDown(Reason.FULL_LEVEL, tree, upper))
        .orElse(null);
  }

  /**
   * Gets a damaged run out of level 0. Runs leave that level oldest first, so one that cannot be
   * read would keep all newer ones there. First the older runs are merged down. Then the damaged
   * one is moved, unread, to an empty level. Later merges end in the level above it.
   */
  @Nullable Compaction clearDamage(Shape tree) {
    List<Run> level0 = tree.runsAt(0);
    List<Run> older = tree.oldestFreeRuns();
    Run obstacle =
        older.size() == level0.size() ? null : level0.get(level0.size() - older.size() - 1);
    if (obstacle == null || obstacle.tables().stream().anyMatch(TableFacts::isTaken)) {
      return null;
    }
    if (!older.isEmpty()) {
      return pushDown(Reason.DAMAGE, tree, older);
    }
    int level =
        level0.size() == tree.runs().size()
            ? LAST_LEVEL
            : tree.runs().get(level0.size()).level() - 1;
    return level == 0 ? null : new Compaction(Reason.DAMAGE, List.of(obstacle), level, true);
  }

  /**
   * Returns the bytes that {@code below} must rewrite for each byte that it takes in. A deletion
   * weighs as much as the entry that it probably hides, as in Pebble's compensated size.
   */
  private static double costPerByte(List<Run> upper, Run below) {
    List<TableFacts> moved = Shape.tablesOf(upper);
    Run rewritten = below.overlapping(moved);
    double valueBytes =
        (double) rewritten.fileBytes()
            / Math.max(1, TableFacts.sum(rewritten.tables(), TableFacts::values));
    return rewritten.fileBytes()
        / (fileBytes(upper) + valueBytes * TableFacts.sum(moved, TableFacts::deletions));
  }

  /**
   * Merges the newest n runs, if there are at least {@code atCount}. It chooses the n for which the
   * output is the most times as large as the largest input. So a large run is not rewritten to take
   * in a few small ones.
   */
  private @Nullable Compaction mergeNewest(List<Run> runs, int atCount) {
    if (runs.size() < atCount) {
      return null;
    }
    int count = 0;
    double mostGrowth = 0;
    long total = 0;
    long largest = 0;
    for (int i = 0; i < runs.size(); i++) {
      total += runs.get(i).fileBytes();
      largest = Math.max(largest, runs.get(i).fileBytes());
      if ((double) total / largest >= mostGrowth) {
        mostGrowth = (double) total / largest;
        count = i + 1;
      }
    }
    List<Run> inputs = runs.subList(0, count);
    return new Compaction(Reason.CROWDED_LEVEL_0, inputs, 0, canMove(inputs));
  }

  /**
   * Rewrites some tables where they are. If level 0 is nearly full and would soon be merged into
   * them, it does that merge now instead, so that they are not rewritten twice.
   */
  Compaction rewrite(Reason reason, Shape tree, Run stretch) {
    if (stretch.level() == levelBelow(tree, 0) && fill(tree, 0) >= NEARLY_FULL) {
      List<Run> upper = tree.oldestFreeRuns();
      Compaction plan = pushDown(reason, tree, upper);
      if (plan != null
          && plan.outputLevel() == stretch.level()
          && !stretch.overlapping(Shape.tablesOf(upper)).tables().isEmpty()
          && costPerByte(upper, tree.level(stretch.level())) <= GROWTH) {
        return plan;
      }
    }
    return Compaction.inPlace(reason, stretch);
  }

  /**
   * Merges {@code upper} with what it overlaps below, or returns null if a damaged table is in the
   * way. The last level is rewritten in place.
   */
  @Nullable Compaction pushDown(Reason reason, Shape tree, List<Run> upper) {
    int level = upper.get(0).level();
    int outputLevel = outputLevel(tree, upper);
    if (outputLevel == level && level < LAST_LEVEL) {
      return null;
    }
    List<Run> inputs = new ArrayList<>(upper);
    Run lower = tree.level(outputLevel).overlapping(Shape.tablesOf(upper));
    if (outputLevel != level && !lower.tables().isEmpty()) {
      inputs.add(lower);
    }
    return new Compaction(
        reason, inputs, outputLevel, outputLevel != level && canMove(inputs), cutKeysAround(upper));
  }

  /**
   * Flushes that do not overlap each other come from a load in key order. If that load falls inside
   * an old table, each later flush would overlap the table and rewrite it. So the output is cut
   * just before and just after the loaded keys. Later flushes then fall into the gap after them,
   * overlap nothing, and can be moved.
   */
  private List<byte[]> cutKeysAround(List<Run> upper) {
    List<TableFacts> tables = Shape.tablesOf(upper);
    return upper.get(0).level() == 0 && upper.size() > 1 && canMove(upper)
        ? List.of(Shape.smallestKey(tables), Bytes.successor(Shape.largestKey(tables)))
        : List.of();
  }

  /** Entries that would meet a damaged table stop in the level above it. */
  private int outputLevel(Shape tree, List<Run> upper) {
    int below = levelBelow(tree, upper.get(0).level());
    return tree.level(below).overlapping(Shape.tablesOf(upper)).isFree() ? below : below - 1;
  }

  /** Only an empty level may be skipped, or newer entries would end up under older ones. */
  private int levelBelow(Shape tree, int level) {
    int below = Math.min(LAST_LEVEL, level + 1);
    while (below < LAST_LEVEL && targetBytes(tree, below) == 0 && tree.runsAt(below).isEmpty()) {
      below++;
    }
    return below;
  }

  /**
   * Tables can change their level unread if they do not overlap, are neither too small nor too
   * large, and have no deletions. A merge would only copy them.
   */
  private boolean canMove(List<Run> inputs) {
    List<TableFacts> tables = new ArrayList<>(Shape.tablesOf(inputs));
    tables.sort(Comparator.comparing(TableFacts::smallestKey, Bytes::compare));
    for (int i = 0; i < tables.size(); i++) {
      TableFacts table = tables.get(i);
      if ((i > 0 && Bytes.compare(tables.get(i - 1).largestKey(), table.smallestKey()) >= 0)
          || table.fileBytes() > tableBytes * 2
          || table.deletions() > 0) {
        return false;
      }
    }
    return !smallTables.isSmall(TableFacts.sum(tables, TableFacts::rawBytes) / tables.size());
  }

  private static long fileBytes(List<Run> runs) {
    return runs.stream().mapToLong(Run::fileBytes).sum();
  }
}
