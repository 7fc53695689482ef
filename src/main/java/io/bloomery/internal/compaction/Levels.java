package io.bloomery.internal.compaction;

import static io.bloomery.internal.tree.Tree.LAST_LEVEL;

import io.bloomery.internal.bytes.Bytes;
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

  /** At this many, the newest runs do not wait for a running merge to end. */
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

  @Nullable Compaction alongside(Shape tree) {
    return mergeNewest(tree.newestFreeRuns(), LEVEL_0_CROWD);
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
   * Returns the newest runs, as far as they are small. They are counted apart from the others, so
   * that a flush of a few rows is never the reason for rewriting several full ones.
   */
  private List<Run> smallFlushes(List<Run> level0) {
    return level0.stream()
        .takeWhile(run -> TableFacts.sum(run.tables(), TableFacts::rawBytes) < smallFlushBytes)
        .toList();
  }

  /** Returns 0 for a level that is not needed, because the one below is small enough to be base. */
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
   * A damaged run would hold every newer one in level 0. So the runs under it go first, and then it
   * is moved to an empty level, where merges can stop above it.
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
   * Merges as many of the newest runs as makes the largest of them grow the most. A large run is
   * thus left alone until the newer ones add up to something near its size.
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
   * Rewrites a stretch where it is. If level 0 is about to be merged into it, that merge is brought
   * forward instead, so that the same tables are not rewritten twice.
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
    // Flushes that do not overlap are a load in key order. If the old keys on either side of them
    // get
    // tables of their own, the rest of the load falls into the gap, and can be moved.
    List<TableFacts> keptApart =
        (level == 0 && upper.size() > 1 && canMove(upper)) ? Shape.tablesOf(upper) : List.of();
    return new Compaction(
        reason, inputs, outputLevel, outputLevel != level && canMove(inputs), keptApart);
  }

  /** Entries that would meet a damaged table stop in the level above it. */
  private int outputLevel(Shape tree, List<Run> upper) {
    int below = levelBelow(tree, upper.get(0).level());
    return tree.level(below).overlapping(Shape.tablesOf(upper)).isFree() ? below : below - 1;
  }

  /** Entries may pass over a level only if it is empty, or they would get below older ones. */
  private int levelBelow(Shape tree, int level) {
    int below = Math.min(LAST_LEVEL, level + 1);
    while (below < LAST_LEVEL && targetBytes(tree, below) == 0 && tree.runsAt(below).isEmpty()) {
      below++;
    }
    return below;
  }

  /** A merge would gain nothing where tables are apart, of a good size, and without deletions. */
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
