package io.bloomery.internal.write;

import io.bloomery.error.StoreException;
import io.bloomery.internal.diagnostics.Diagnostics;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.metrics.Counter;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.state.Catalog;
import io.bloomery.internal.state.Health;
import io.bloomery.internal.tree.Tree;
import io.bloomery.internal.tree.View;
import io.bloomery.options.Options;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Holds writers to the speed of the flushes and merges, before they take the write lock.
 *
 * <p>A writer that ran at full speed into a limit would stand still until a whole flush or merge
 * had ended. So writers are slowed as they near a limit, a little at first and then more and more,
 * and the wait is spread over many writes. At the limit itself, a writer does the missing work or
 * waits for the thread that is doing it.
 */
public final class Backpressure {
  /** A writer merges at this many runs in level 0, if no other thread is merging. */
  private static final int LEVEL_0_NEGLECTED = 12;

  /** Writers are slowed from this many runs that no merge has taken. */
  private static final int LEVEL_0_SLOW = 20;

  /** They stop at this many, since each run is one more filter for every miss to ask. */
  private static final int LEVEL_0_LIMIT = 36;

  /** Right at a limit, writers get a quarter of a megabyte a second. */
  private static final double MAX_NANOS_PER_BYTE = 4000;

  /** Shorter pauses are saved up, because a thread cannot sleep for so little. */
  private static final long MIN_PAUSE_NANOS = 500_000;

  private static final long MAX_NANOS_PER_WRITE = 10_000_000;

  private final Catalog catalog;
  private final Flusher flusher;
  private final Compactor compactor;
  private final Background background;
  private final Health health;
  private final Counters counters;
  private final Options options;

  /** When the writes that have been let in will have been paid for, by {@link System#nanoTime}. */
  private final AtomicLong paidUntil = new AtomicLong(System.nanoTime());

  /** Whether the background has been asked for the next spare log. Asking twice does no harm. */
  private volatile boolean askedForSpare;

  /**
   * Whether level 0 was crowded at the open, and has not been merged since. A close abandons a
   * running merge, so a store that is only ever opened briefly must wait for one.
   */
  private volatile boolean hasOldBacklog;

  public Backpressure(
      Catalog catalog,
      Flusher flusher,
      Compactor compactor,
      Background background,
      Health health,
      Counters counters,
      Options options) {
    this.catalog = catalog;
    this.flusher = flusher;
    this.compactor = compactor;
    this.background = background;
    this.health = health;
    this.counters = counters;
    this.options = options;
    this.hasOldBacklog = catalog.lastView().tree().level0Runs() >= LEVEL_0_NEGLECTED;
  }

  /** Returns when a write of so many bytes may go ahead. */
  void admit(long bytes, boolean onlyDeletes) {
    View view = catalog.lastView();
    double fill = (double) view.active().bytes() / options.memtableBytes();
    if (fill >= 1) {
      freeze(view.active(), onlyDeletes);
      background.wakeFlusher();
      return;
    }
    double pressure = Math.max(flushPressure(fill), level0Pressure(view.tree(), fill));
    if (pressure > 0) {
      pause(bytes, pressure);
    }
  }

  /** From 0 to 1, as the memtable's last eighth fills before the next memtable can start. */
  private double flushPressure(double fill) {
    if (!flusher.needsSpare()) {
      if (askedForSpare) {
        askedForSpare = false;
      }
      return 0;
    }
    if (!askedForSpare) {
      askedForSpare = true;
      background.wakeFlusher();
    }
    return flusher.isRunning() ? 8 * fill - 7 : 0;
  }

  /** From 0 to 1, as level 0 fills. Going slowly helps only while a merge is making room. */
  private double level0Pressure(Tree tree, double fill) {
    if (tree.runCount() < LEVEL_0_SLOW || !compactor.isRunning() || !options.autoCompaction()) {
      return 0;
    }
    return Math.min(
        1, (compactor.waitingRuns() + fill - LEVEL_0_SLOW) / (LEVEL_0_LIMIT + 1 - LEVEL_0_SLOW));
  }

  /** The fourth power keeps the first part of the way to a limit nearly free. */
  private void pause(long bytes, double pressure) {
    double nanosPerByte = MAX_NANOS_PER_BYTE * pressure * pressure * pressure * pressure;
    long price = Math.min(MAX_NANOS_PER_WRITE, (long) (bytes * nanosPerByte));
    long now = System.nanoTime();
    long owed = paidUntil.updateAndGet(until -> now + Math.max(0, until - now) + price) - now;
    if (owed >= MIN_PAUSE_NANOS) {
      stall(() -> LockSupport.parkNanos(owed));
    }
  }

  /** Returns once every write that has returned is in a table. */
  public void flush() {
    health.checkWritable();
    Memtable active = catalog.lastView().active();
    if (!active.isEmpty()) {
      freeze(active, true);
    }
    flusher.flushFrozen();
    background.wake();
  }

  /** Flushes a memtable that has no log, or is too large to be left to the next open. */
  public void flushBeforeClose() {
    Memtable active = catalog.lastView().active();
    if (!options.writeAheadLog() && !options.readOnly()) {
      if (!active.isEmpty()) {
        freeze(active, true);
      }
      finishFlush();
    } else if (health.isWritable() && active.bytes() > Memtable.MAX_CARRIED_BYTES) {
      try {
        freeze(active, true);
      } catch (StoreException e) {
        Diagnostics.warn("could not flush before the close; the next open will read the log", e);
      }
    }
  }

  void finishFlush() {
    flusher.flushFrozen();
  }

  /** Returns the bytes that a flush would free. */
  long flushableBytes() {
    return health.isWritable() ? catalog.lastView().memtableBytes() : 0;
  }

  /**
   * Returns once {@code memtable} is frozen, which needs room for it and for its table.
   *
   * @param mayOverfill whether to go on if no merge can make room in level 0, as deletes must on a
   *     full disk
   */
  private void freeze(Memtable memtable, boolean mayOverfill) {
    int limit = compactor.isRunning() ? LEVEL_0_LIMIT : LEVEL_0_NEGLECTED;
    BooleanSupplier isLevel0Full =
        () -> options.autoCompaction() && (compactor.waitingRuns() >= limit || hasOldBacklog());
    if (flusher.hasFrozen() || isLevel0Full.getAsBoolean()) {
      stall(
          () -> {
            if (!compactor.compactWhile(isLevel0Full) && !mayOverfill) {
              throw new StoreException(
                  "level 0 is full, and no merge can make room in it: the disk has no space left for one, or a damaged table is in the way");
            }
            flusher.freeze(memtable);
          });
    } else {
      flusher.freeze(memtable);
    }
  }

  private boolean hasOldBacklog() {
    if (hasOldBacklog && catalog.lastView().tree().level0Runs() < LEVEL_0_NEGLECTED) {
      hasOldBacklog = false;
    }
    return hasOldBacklog;
  }

  private void stall(Runnable wait) {
    long start = System.nanoTime();
    counters.add(Counter.STALLS, 1);
    wait.run();
    counters.add(Counter.STALL_NANOS, System.nanoTime() - start);
  }
}
