package io.bloomery.internal.write;

import io.bloomery.internal.compaction.CompactionPicker;
import java.util.Locale;
import java.util.Set;

/**
 * Decides whether a write may go ahead. A pure function from the store's state to one of four
 * answers: go, go after a delay, stop until a need has been met, or be refused. Every limit on
 * writers is here.
 *
 * <p>A writer that ran at full speed into a limit would stand still until a whole flush or merge
 * had ended. So writers are delayed as they near a limit, a little at first and then more and more,
 * and the wait is spread over many writes. That helps only while the work is running. If no thread
 * has begun it, writers go on to the limit, and then do it themselves.
 */
public final class WriteController {
  /** The memtables of a store may together hold as much as this many full ones. */
  private static final int MEMTABLES_OF_MEMORY = 2;

  /** Within that, this many may be frozen. A get asks each, and each has a log. */
  private static final int MAX_FROZEN = 3;

  /** Writers are delayed in the last eighth of the room that the active memtable has. */
  private static final int DELAYED_ONE_IN = 8;

  /** A writer merges at this many runs, if no other thread is merging. */
  public static final int RUNS_NEGLECTED = CompactionPicker.MAX_RUNS + 8;

  /** Writers are delayed from this many runs that no merge has taken. */
  private static final int RUNS_SLOW = CompactionPicker.MAX_RUNS + 16;

  /** They stop at this many, since each run is one more filter for every miss to ask. */
  public static final int RUN_LIMIT = CompactionPicker.MAX_RUNS + 32;

  /** Right at a limit, a writer gets a quarter of a megabyte a second. */
  private static final double MAX_NANOS_PER_BYTE = 4000;

  private static final long MAX_DELAY_NANOS = 10_000_000;

  /** A range deletion can free tables with no room to shrink them, so the last bytes are for it. */
  private static final long BYTES_FOR_RANGE_DELETIONS = 16 << 10;

  /** What the caller brings. */
  public enum Kind {
    /** A batch with any put. */
    PUT,
    /** A batch of deletes alone. */
    DELETE,
    /** A batch of range deletions alone. */
    DELETE_RANGE,
    /** A call that freezes the memtable as it is. */
    FLUSH
  }

  /** What a caller wants to add to the memtable, and the most that this takes of the disk. */
  public record Demand(Kind kind, long bytes, long diskBytes) {}

  /**
   * The memtables.
   *
   * @param frozenBytes with each counted as at most full, since a batch is never split
   * @param isFlushing whether a thread is flushing, or making the spare log
   * @param sharedBytesLeft what is left of the budget that the store shares with others
   */
  public record Memory(
      long activeBytes,
      long frozenBytes,
      int frozenCount,
      boolean hasSpareLog,
      boolean isFlushing,
      long sharedBytesLeft) {}

  /**
   * The sorted runs.
   *
   * @param waiting those that no merge has taken
   * @param inherited those from before the open. A close abandons a running merge, so a store that
   *     is only ever opened briefly must wait for one
   */
  public record Runs(int waiting, int inherited, boolean isMerging) {
    /** Stands for a store that has few runs, or that only the user merges. */
    public static final Runs QUIET = new Runs(0, 0, false);
  }

  /**
   * The disk.
   *
   * @param marginBytes the store's margin for deletions
   * @param isHeldBySnapshot whether a snapshot keeps deleted rows from being removed
   */
  public record DiskSpace(DiskReserve.Space left, long marginBytes, boolean isHeldBySnapshot) {
    public static final DiskSpace AMPLE = new DiskSpace(DiskReserve.Space.AMPLE, 0, false);
  }

  /** What a stopped caller must see to, before it asks again. */
  public enum Need {
    /** Flush, and shrink tables. */
    DISK_SPACE,
    /** Flush the largest memtable of the stores that share a budget. */
    SHARED_MEMORY,
    /** Flush the oldest frozen memtable. */
    FLUSH,
    /** Merge runs. */
    MERGE,
    /** Freeze the active memtable. */
    NEW_MEMTABLE;

    /** Returns the need as the event of a stall shows it. */
    public String words() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /** The answer. */
  public sealed interface Decision {}

  /** Write, after a delay that gives the work for a coming need time. There is usually none. */
  public record Go(long delayNanos, Need coming) implements Decision {}

  /** Meet the need, and ask again. */
  public record Stop(Need need) implements Decision {}

  /** The need cannot be met now, so throw. */
  public record Refuse(Need need) implements Decision {}

  private static final Go AT_ONCE = new Go(0, Need.NEW_MEMTABLE);

  private final long memtableBytes;

  public WriteController(long memtableBytes) {
    this.memtableBytes = memtableBytes;
  }

  /** {@code tried} has the needs for which this caller has already done all that it can. */
  public Decision decide(Demand demand, Memory memory, Runs runs, DiskSpace disk, Set<Need> tried) {
    if (demand.kind == Kind.FLUSH) {
      return freeze(demand, memory, runs, tried);
    }
    if (demand.diskBytes > disk.left.forPuts()) {
      boolean mayUseReserve =
          demand.kind != Kind.PUT && demand.diskBytes <= roomToDelete(demand, disk);
      if (!tried.contains(Need.DISK_SPACE) && (!mayUseReserve || isShrinkingDue(memory, disk))) {
        return new Stop(Need.DISK_SPACE);
      }
      if (!mayUseReserve) {
        return new Refuse(Need.DISK_SPACE);
      }
    }
    if (memory.sharedBytesLeft < 0 && !tried.contains(Need.SHARED_MEMORY)) {
      return new Stop(Need.SHARED_MEMORY);
    }
    if (memoryUsed(memory) >= MEMTABLES_OF_MEMORY) {
      return new Stop(Need.FLUSH);
    }
    if (fill(memory) >= 1) {
      return freeze(demand, memory, runs, tried);
    }
    double forFlush = flushPressure(memory);
    double forMerge = runPressure(runs, fill(memory));
    double pressure = Math.max(forFlush, forMerge);
    return pressure > 0
        ? new Go(delayNanos(demand, pressure), forMerge > forFlush ? Need.MERGE : Need.FLUSH)
        : AT_ONCE;
  }

  /**
   * Under a snapshot, deletions would use up the room for shrinking and free nothing, and no table
   * could be shrunk afterwards. Otherwise they may have that room too, since another program may
   * have taken the rest.
   */
  private static long roomToDelete(Demand demand, DiskSpace disk) {
    return disk.isHeldBySnapshot
        ? disk.left.forDeletes()
        : disk.left.forShrinks() - (demand.kind == Kind.DELETE ? BYTES_FOR_RANGE_DELETIONS : 0);
  }

  /**
   * A deletion takes room before it frees any. So tables are shrunk each time that deletions have
   * taken a part of the margin, long before they reach the room that shrinking needs.
   */
  private static boolean isShrinkingDue(Memory memory, DiskSpace disk) {
    return 4 * (memory.activeBytes + memory.frozenBytes)
        > Math.min(disk.marginBytes, disk.left.forShrinks());
  }

  /** A frozen memtable needs a place in the queue of flushes, and will add a run. */
  private static Decision freeze(Demand demand, Memory memory, Runs runs, Set<Need> tried) {
    boolean isCrowded =
        runs.waiting >= (runs.isMerging ? RUN_LIMIT : RUNS_NEGLECTED)
            || runs.inherited >= RUNS_NEGLECTED;
    if (isCrowded && !tried.contains(Need.MERGE)) {
      return new Stop(Need.MERGE);
    }
    // Deletes go past the limit, since on a full disk they are what makes a merge possible again.
    if (runs.waiting >= RUN_LIMIT && demand.kind == Kind.PUT) {
      return new Refuse(Need.MERGE);
    }
    return new Stop(memory.frozenCount >= MAX_FROZEN ? Need.FLUSH : Need.NEW_MEMTABLE);
  }

  private double fill(Memory memory) {
    return Math.min(1, (double) memory.activeBytes / memtableBytes);
  }

  /** Returns the bytes of all the memtables, in full ones. */
  private double memoryUsed(Memory memory) {
    return fill(memory) + (double) memory.frozenBytes / memtableBytes;
  }

  /** From 0 to 1, as memory runs out, or as the memtable fills while the next one cannot start. */
  private double flushPressure(Memory memory) {
    double left = MEMTABLES_OF_MEMORY - memoryUsed(memory);
    if (!memory.hasSpareLog || memory.frozenCount >= MAX_FROZEN) {
      left = Math.min(left, 1 - fill(memory));
    }
    return memory.isFlushing ? 1 - DELAYED_ONE_IN * left : 0;
  }

  /** From 0 to 1, as runs pile up. */
  private static double runPressure(Runs runs, double fill) {
    return runs.isMerging
        ? Math.min(1, (runs.waiting + fill - RUNS_SLOW) / (RUN_LIMIT + 1 - RUNS_SLOW))
        : 0;
  }

  /** The fourth power keeps the first part of the way to a limit nearly free. */
  private static long delayNanos(Demand demand, double pressure) {
    double nanosPerByte = MAX_NANOS_PER_BYTE * pressure * pressure * pressure * pressure;
    return Math.min(MAX_DELAY_NANOS, (long) (demand.bytes * nanosPerByte));
  }
}
