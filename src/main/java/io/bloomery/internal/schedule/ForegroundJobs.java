package io.bloomery.internal.schedule;

import io.bloomery.internal.compaction.Shrinker;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Health;
import io.bloomery.internal.write.DiskFullException;
import io.bloomery.options.KeyRange;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Runs jobs on the threads that wait for them, in the same slots as the {@link Scheduler}'s.
 *
 * <ul>
 *   <li>A stopped writer runs the job that it needs, unless another thread has begun it.
 *   <li>A call such as {@code compact()} is a series of requests. Requests queue, and go before
 *       automatic merges.
 * </ul>
 *
 * <p>A failure is thrown to the caller. Safe for many threads.
 */
public final class ForegroundJobs {
  private final Scheduler scheduler;
  private final JobSlots slots;
  private final Flusher flusher;
  private final Compactor compactor;
  private final Health health;

  /** Calls of {@code compact()} and the like. They may take hours, so no writer waits for one. */
  private final AtomicInteger userRequests = new AtomicInteger();

  public ForegroundJobs(Scheduler scheduler, Health health) {
    this.scheduler = scheduler;
    this.slots = scheduler.slots;
    this.flusher = scheduler.flusher;
    this.compactor = scheduler.compactor;
    this.health = health;
  }

  /**
   * Runs {@code work} in a slot that this thread has taken, and then starts what follows from it.
   */
  private boolean runTaken(Job job, BooleanSupplier work) {
    boolean result;
    try {
      health.checkWritable();
      result = work.getAsBoolean();
    } finally {
      slots.release(job);
    }
    scheduler.wake();
    return result;
  }

  /** Runs {@code work} in the job's slot. If another thread has that, waits for it instead. */
  private void runOrWait(Job job, Runnable work) {
    BooleanSupplier step =
        () -> {
          work.run();
          return true;
        };
    if (slots.tryTake(job)) {
      runTaken(job, step);
    } else {
      requireNotInside(job);
      slots.awaitEnd(job);
    }
  }

  /** A clock or a log handler runs inside jobs, and must not wait for the one that called it. */
  private void requireNotInside(Job job) {
    if (slots.isRunningHere(job)) {
      throw new IllegalStateException(
          "a store cannot be written to from inside its own flush or merge");
    }
  }

  /**
   * Returns once {@code memtable} takes no more writes. That is at once if a spare log is ready.
   */
  void freeze(Memtable memtable) {
    while (!flusher.tryFreeze(memtable)) {
      runOrWait(Job.NEXT_MEMTABLE, flusher::prepareSpareLog);
    }
    scheduler.wake(Job.FLUSH);
  }

  /** Returns once a memtable that has been frozen is in a table. */
  void flush(Memtable memtable) {
    while (flusher.isFrozen(memtable)) {
      runOrWait(Job.FLUSH, flusher::flushOldest);
    }
  }

  /** Returns once the memtables that are frozen now are in tables. */
  void flushFrozen() {
    flusher.newestFrozen().ifPresent(this::flush);
    slots.awaitEnd(Job.FLUSH); // A flush that has just ended may still be deleting its log.
  }

  /**
   * Runs a merge, or waits for one. Returns false if none can.
   *
   * @param seen the {@link JobSlots#changes} from before the writer counted the runs
   */
  boolean mergeForWriter(long seen) {
    try {
      return runOrAwaitMerge(seen);
    } catch (DiskFullException e) {
      return false; // Other writers have taken the room since the merge began.
    }
  }

  private boolean runOrAwaitMerge(long seen) {
    BooleanSupplier anyMerge = compactor::compact;
    BooleanSupplier secondMerge = compactor::compactNewest;
    requireNotInside(Job.SECOND_COMPACTION);
    if (slots.changes() != seen) {
      return true;
    }
    if (slots.tryTake(Job.COMPACTION)) {
      boolean isAlone = !slots.isRunning(Job.SECOND_COMPACTION);
      if (runTaken(Job.COMPACTION, anyMerge)) {
        return true;
      }
      slots.awaitEnd(Job.SECOND_COMPACTION);
      return !isAlone;
    }
    if (slots.tryTake(Job.SECOND_COMPACTION)) {
      if (runTaken(Job.SECOND_COMPACTION, secondMerge)) {
        return true;
      }
      if (userRequests.get() > 0 || slots.isRunningHere(Job.COMPACTION)) {
        return false;
      }
      slots.awaitEnd(Job.COMPACTION);
      return true;
    }
    requireNotInside(Job.COMPACTION);
    slots.awaitChange(seen);
    return true;
  }

  /**
   * A job in the background may be using the room that a deletion needs. Waits for the running
   * ones, and returns whether any has ended since {@code seen}. It waits for no user's request.
   */
  boolean awaitBorrowedRoom(long seen) {
    if (userRequests.get() > 0 || slots.isAnyRunningHere()) {
      return false;
    }
    Job.ALL.forEach(slots::awaitEnd);
    return slots.changes() != seen;
  }

  /**
   * Lets running merges end, and then shrinks tables for as long as {@code isNeeded} and any can
   * shrink. While a user's request runs, it does nothing.
   */
  void shrinkForWriter(BooleanSupplier isNeeded, Shrinker.Gain least) {
    BooleanSupplier step = () -> isNeeded.getAsBoolean() && compactor.shrink(least);
    boolean didShrink = true;
    while (didShrink && userRequests.get() == 0 && isNeeded.getAsBoolean()) {
      didShrink = request(step);
    }
  }

  /**
   * Merges a range into the oldest run. Throws if a table is damaged, or the disk has no room for
   * the result.
   */
  public void compact(KeyRange range) {
    // The old dictionary may have pieces of deleted rows. Each flush that uses it joins this merge.
    flusher.forgetDictionary();
    slots.awaitEnd(Job.FLUSH);
    requestSteps(
        compactor::dropCovered, // What can go unread need not be merged.
        () -> compactor.cutAround(range),
        () -> compactor.shrinkToMakeRoomFor(range),
        () -> compactor.compactRange(range));
  }

  /** Rewrites each table that does not follow the filter policy. */
  public void rebuildFilters() {
    flushFrozen(); // A flush may have begun under the old policy.
    Queue<Table> outdated = new ArrayDeque<>();
    requestSteps(
        () -> {
          outdated.addAll(compactor.outdatedTables()); // As a step, so that no merge is under way.
          return false;
        },
        () -> compactor.rebuildFilters(outdated));
  }

  /** Repeats each step until it returns false. Other requests may run in between. */
  private void requestSteps(BooleanSupplier... steps) {
    userRequests.incrementAndGet();
    try {
      for (BooleanSupplier step : steps) {
        boolean hasMore = true;
        while (hasMore) {
          hasMore = request(step);
        }
      }
    } finally {
      userRequests.decrementAndGet();
    }
  }

  private boolean request(BooleanSupplier step) {
    requireNotInside(Job.COMPACTION);
    requireNotInside(Job.SECOND_COMPACTION);
    slots.takeForRequest();
    return runTaken(Job.COMPACTION, step);
  }
}
