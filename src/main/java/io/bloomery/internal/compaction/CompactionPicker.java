package io.bloomery.internal.compaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.compaction.Compaction.Reason;
import io.bloomery.internal.compaction.Shape.Window;
import io.bloomery.internal.version.Retention;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Chooses the next merges, from the shape of a tree and the disk's room. A pure function.
 *
 * <p>It shows the {@link MergeRule} the slices of one window after another, the widest first, and
 * takes those of the first window in which any is worth merging. Two things need no weighing:
 * tables that a range deletion hides are dropped, and {@link #MAX_RUNS} runs are too many.
 */
public final class CompactionPicker {
  /** A store that is only written piles up this many runs, and then merges them at once. */
  public static final int MAX_RUNS = 48;

  /** A move writes only a manifest. While writers go on, this many tables share one. */
  private static final int MOVES_PER_JOB = 4;

  /**
   * A job may read this much for each table of the store, if its first merge reads less. Each job
   * writes a manifest, which lists all tables. With a job for each table, the manifests of a
   * clean-up would grow with the square of their number.
   */
  private static final long JOB_BYTES_PER_TABLE = 64 << 10;

  /** A large store is merged in about this many slices, so that it is never on the disk twice. */
  private static final int SLICES = 16;

  /** A merge is large if it reads more than this many memtables, and this part of the store. */
  private static final int LARGE_IN_MEMTABLES = 64;

  private static final int LARGE_IS_ONE_IN = 8;

  private final Shape tree;
  private final MergeRule rule;

  /** The newest runs, down to the first that another merge has taken. */
  private final int freeRuns;

  public CompactionPicker(Shape tree, MergeRule rule, int freeRuns) {
    this.tree = tree;
    this.rule = rule;
    this.freeRuns = freeRuns;
  }

  /** Returns room that is enough to merge the flushes which have piled up. */
  public static long pileBytes(long memtableBytes) {
    return LARGE_IN_MEMTABLES * memtableBytes;
  }

  /** Returns how many bytes of small merges are worth doing in one job. */
  public static long jobBytes(int tables) {
    return JOB_BYTES_PER_TABLE * tables;
  }

  /**
   * Returns the merges of the next job, which is none if none is worth it and fits in {@code
   * roomBytes}. No two of them share a table.
   */
  public List<Compaction> pick(long roomBytes) {
    List<Compaction> covered = covered();
    List<Compaction> job = covered.isEmpty() ? pickWithin(Math.max(0, roomBytes)) : covered;
    long large = Math.max(pileBytes(rule.memtableBytes()), tree.fileBytes() / LARGE_IS_ONE_IN);
    // A merge keeps its inputs until it ends, so a large one gives way to any that is smaller.
    for (long room = large; room < Compaction.roomFor(job); room *= 2) {
      List<Compaction> smaller = pickWithin(room);
      if (!smaller.isEmpty()) {
        return smaller;
      }
    }
    return job;
  }

  private List<Compaction> pickWithin(long room) {
    List<Compaction> job = freeRuns >= MAX_RUNS ? reduceRuns(room) : List.of();
    for (Window window : windows()) {
      job = job.isEmpty() ? firstJobOf(plans(window, false), room) : job;
    }
    return job;
  }

  /** Returns the windows that start at the newest run, end at the oldest, or are one run. */
  private List<Window> windows() {
    return IntStream.range(0, freeRuns)
        .boxed()
        .flatMap(
            run ->
                Stream.of(new Window(0, run), new Window(run, freeRuns - 1), new Window(run, run)))
        .distinct()
        .sorted(Comparator.comparing(Window::runs).thenComparing(Window::oldest).reversed())
        .toList();
  }

  /**
   * Merges the window whose result is the most times as large as its largest run. So a large run is
   * not rewritten to take in a few small ones.
   */
  private List<Compaction> reduceRuns(long room) {
    long[] runBytes = new long[tree.runCount()];
    tree.tables().forEach(table -> runBytes[table.run()] += table.rawBytes());
    List<Compaction> best = List.of();
    double bestGrowth = 1;
    for (Window window : windows()) {
      var sizes =
          IntStream.rangeClosed(window.newest(), window.oldest())
              .mapToLong(run -> runBytes[run])
              .summaryStatistics();
      double growth = (double) sizes.getSum() / sizes.getMax();
      List<Compaction> plans = growth > bestGrowth ? plans(window, true) : List.of();
      if (!plans.isEmpty() && plans.stream().allMatch(plan -> plan.canRunIn(room))) {
        best = plans;
        bestGrowth = growth;
      }
    }
    return firstJobOf(best, room);
  }

  /**
   * Plans each slice of a window that is worth merging, or that is not yet in its oldest run if the
   * merge is forced. A table that overlaps no other can be moved there unread.
   */
  private List<Compaction> plans(Window window, boolean isForced) {
    boolean isUrgent = isForced || rule.isAtRest();
    List<Compaction> plans = new ArrayList<>();
    List<TableFacts> movable = new ArrayList<>();
    for (List<TableFacts> slice : withSmallNeighboursJoined(tree.slices(window))) {
      boolean isInPlace = slice.stream().allMatch(table -> table.run() == window.oldest());
      boolean canMove = !isInPlace && slice.size() == 1;
      Compaction ifForced =
          isInPlace || canMove ? null : new Compaction(Reason.MANY_RUNS, window, slice);
      Compaction plan = isForced ? ifForced : rule.planIfWorthIt(slice, window, tree);
      if (plan != null) {
        plans.add(plan);
      } else if (canMove && (isUrgent || !isSmall(slice))) {
        movable.addAll(slice);
      }
    }
    if (movable.size() >= (isUrgent ? 1 : MOVES_PER_JOB)) {
      plans.add(0, new Compaction(Reason.MOVE, window, movable));
    }
    return plans;
  }

  /** Makes one slice of small ones that lie side by side, up to the size of a full table. */
  private List<List<TableFacts>> withSmallNeighboursJoined(List<List<TableFacts>> slices) {
    List<List<TableFacts>> joined = new ArrayList<>();
    long room = 0;
    for (List<TableFacts> slice : slices) {
      boolean isSmall = isSmall(slice);
      if (!isSmall || room <= 0) {
        joined.add(new ArrayList<>());
        room = isSmall ? rule.tableBytes() : 0;
      }
      joined.get(joined.size() - 1).addAll(slice);
      room -= TableFacts.sum(slice, TableFacts::rawBytes);
    }
    return joined;
  }

  private boolean isSmall(List<TableFacts> slice) {
    return slice.stream().allMatch(table -> rule.isSmall(table.rawBytes()) && !table.isDamaged());
  }

  /** Takes the first plan that fits, and as many more as are worth doing in the same job. */
  private List<Compaction> firstJobOf(List<Compaction> plans, long room) {
    List<Compaction> job = new ArrayList<>();
    long left = Math.min(room / 2, jobBytes(tree.tables().size()));
    for (Compaction plan : plans) {
      if (plan.canRunIn(job.isEmpty() ? room : left)) {
        job.add(plan.cutAt(cutKeysFor(plan)));
        left -= plan.roomNeeded();
      }
    }
    return job;
  }

  /** A large output is cut where the runs under it are, so that they can be merged in slices. */
  private List<byte[]> cutKeysFor(Compaction plan) {
    List<byte[]> keys = new ArrayList<>();
    if (plan.inputBytes() >= SLICES * rule.tableBytes()) {
      Window older = new Window(plan.window().oldest() + 1, tree.runCount() - 1);
      long sliceBytes = TableFacts.sum(tree.tablesIn(older), TableFacts::fileBytes) / SLICES;
      long bytes = 0;
      for (List<TableFacts> slice : tree.slices(older)) {
        bytes += TableFacts.sum(slice, TableFacts::fileBytes);
        if (bytes >= sliceBytes) {
          keys.add(Shape.endOf(slice));
          bytes = 0;
        }
      }
    }
    return keys;
  }

  /** Returns the plan to drop each table that a newer one's range deletions hide from all. */
  public List<Compaction> covered() {
    Window free = new Window(0, freeRuns - 1);
    List<TableFacts> reaching = new ArrayList<>();
    List<TableFacts> covered = new ArrayList<>();
    Retention retention = rule.retention();
    for (TableFacts table : tree.tablesIn(free)) {
      reaching.removeIf(over -> Bytes.compare(over.largestKey(), table.smallestKey()) < 0);
      if (reaching.stream().anyMatch(over -> covers(over, table, retention))) {
        covered.add(table);
      } else if (!table.rangeDeletions().isEmpty()) {
        reaching.add(table);
      }
    }
    return covered.isEmpty() ? List.of() : List.of(new Compaction(Reason.COVERED, free, covered));
  }

  private static boolean covers(TableFacts over, TableFacts table, Retention retention) {
    return over.run() < table.run()
        && over.rangeDeletions()
            .coversAll(table.smallestKey(), table.largestKey(), retention.firstReaderOf(0));
  }
}
