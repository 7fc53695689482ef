package io.bloomery.internal.schedule;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.budget.FilterLoader;
import io.bloomery.internal.budget.RangeFilterBuilder;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.read.ReadCompactionTrigger;
import io.bloomery.internal.version.Health;
import io.bloomery.internal.write.DiskReserve;
import io.bloomery.internal.write.GroupCommit;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Hands a store's jobs to the executor when they fall due. Each dispatch runs one job, so stores
 * that share an executor take turns. {@link JobSlots} says who may run what, and {@link
 * ForegroundJobs} runs the same jobs for a caller who cannot go on without them.
 *
 * <p>A job that fails has lost nothing, and is tried again. Safe for many threads.
 */
public final class Scheduler {
  final JobSlots slots;
  final Flusher flusher;
  final Compactor compactor;
  final Rest rest;
  private final LastMerge lastMerge;
  private final Forecast earlyFlush;
  private final Forecast merge;
  private final FilterLoader filters;
  private final RangeFilterBuilder rangeFilters;
  private final DiskReserve reserve;
  private final Health health;
  private final Counters counters;
  private final Executor executor;

  public Scheduler(
      StoreParts store,
      GroupCommit commit,
      ReadCompactionTrigger trigger,
      RangeFilterBuilder rangeFilters,
      Executor executor) {
    this.slots = new JobSlots(store::tree);
    Planner planner = new Planner(store);
    this.rest = new Rest(store.timeline());
    this.flusher = new Flusher(store, commit, trigger, planner, rest);
    this.compactor = new Compactor(store, slots, planner, rest, executor);
    this.lastMerge = new LastMerge(store, slots, planner, executor);
    this.earlyFlush = Forecast.aboutMemtable(store, slots, flusher::isEarlyFlushComing);
    this.merge = Forecast.aboutTables(store, slots, compactor::isOutOfShape);
    this.filters = store.installer().filters();
    this.rangeFilters = rangeFilters;
    this.reserve = store.reserve();
    this.health = store.health();
    this.counters = store.counters();
    this.executor = executor;
  }

  private boolean isDue(Job job) {
    return switch (job) {
      case NEXT_MEMTABLE -> flusher.isNextMemtableDue() || flusher.isReviewDue();
      case FLUSH -> flusher.hasFrozen();
      case COMPACTION -> compactor.isDue();
      case SECOND_COMPACTION -> compactor.isSecondDue();
      case ADAPT_FILTERS -> filters.isRoundDue();
      case BUILD_RANGE_FILTER -> rangeFilters.isDue();
    };
  }

  /** The caller has the job's slot. */
  private void run(Job job) {
    switch (job) {
      case NEXT_MEMTABLE -> flusher.prepareNextMemtable();
      case FLUSH -> flusher.flushOldest();
      case COMPACTION -> compactor.compact();
      case SECOND_COMPACTION -> compactor.compactNewest();
      case ADAPT_FILTERS -> filters.adapt();
      case BUILD_RANGE_FILTER -> rangeFilters.buildNext();
    }
  }

  private boolean isAllowed(Job job) {
    return job.writes() ? health.isWritable() : health.isOpen();
  }

  /** Starts whatever is due and not yet on its way. */
  public void wake() {
    boolean ranHere = true;
    while (ranHere) {
      ranHere = false;
      for (Job job : Job.ALL) {
        ranHere |= dispatchIfDue(job);
      }
    }
  }

  /** For readers and writers, who should not spend their time on picking merges. */
  void wake(Job job) {
    if (dispatchIfDue(job)) {
      wake();
    }
  }

  /** Starts what readers have made due. While there is nothing, it only reads three fields. */
  public void hearReaders() {
    if (filters.isRoundDue()) {
      wake(Job.ADAPT_FILTERS);
    }
    if (rangeFilters.isDue()) {
      wake(Job.BUILD_RANGE_FILTER);
    }
    if (flusher.isReviewDue()) {
      wake(Job.NEXT_MEMTABLE);
    }
  }

  /** Starts the spare log, if a write has made that due. */
  void hearWriter() {
    if (flusher.needsSpareLog()) {
      wake(Job.NEXT_MEMTABLE);
    }
  }

  /** Starts the work that time alone makes due, and tries again what has failed or had no room. */
  public void tick() {
    slots.tick();
    rest.tick();
    if (health.isWritable()) {
      if (reserve.mayLackRoomToMerge()) {
        reserve.measureOncePerTick();
        clearRefusalIfPassed();
      }
      compactor.lookForRoomAgain();
      flusher.lookForGarbage();
    }
    wake();
  }

  /** Returns true if the executor ran the job at once, on this thread. */
  private boolean dispatchIfDue(Job job) {
    if (!isAllowed(job) || !slots.mayDispatch(job) || !isDue(job)) {
      return false;
    }
    Dispatch dispatch = new Dispatch(job);
    if (slots.tryDispatch(job)) {
      try {
        executor.execute(dispatch);
      } catch (RuntimeException | Error e) {
        // Not only a rejection: a pool that cannot start a thread throws an OutOfMemoryError.
        slots.rejected(job);
        Diagnostics.debug("the executor refused background work, which writers will do", e);
      }
    }
    dispatch.dispatcher = null;
    return dispatch.ranInDispatcher;
  }

  /** One job in the hands of the executor. */
  private final class Dispatch implements Runnable {
    private final Job job;
    private volatile @Nullable Thread dispatcher = Thread.currentThread();
    private boolean ranInDispatcher;

    Dispatch(Job job) {
      this.job = job;
    }

    @Override
    public void run() {
      try {
        if (slots.tryTakeDispatched(job)) {
          runAndRelease();
          clearRefusalIfPassed();
        }
        // With a direct executor, each job would run inside the one before, and fill the stack.
        if (Thread.currentThread().equals(dispatcher)) {
          ranInDispatcher = true;
        } else {
          wake();
        }
      } catch (RuntimeException | Error e) {
        failed(e);
      }
    }

    private void runAndRelease() {
      boolean hasFailed = true;
      try {
        if (isAllowed(job)) {
          Scheduler.this.run(job);
        }
        hasFailed = false;
      } finally {
        slots.releaseDispatched(job, hasFailed);
      }
    }
  }

  /** Writers are refused for a full disk or for work that fails, and both may have passed. */
  private void clearRefusalIfPassed() {
    if (health.writeFailure().isPresent()
        && !reserve.wasShort()
        && Job.ALL.stream().filter(Job::writes).noneMatch(slots::isResting)
        && !compactor.hasTooManyRuns()) {
      health.clearRefusal();
    }
  }

  /** Returns whether this thread is inside a job. */
  public boolean isWorkingHere() {
    return slots.isAnyRunningHere();
  }

  /** Reports a failure that no caller is there to receive. */
  public void failed(Throwable cause) {
    health.failIfFinal(cause);
    if (health.isOpen()) {
      counters.add(Figure.BACKGROUND_FAILURES, 1);
      Diagnostics.warn(
          health.hasFailed()
              ? "background work failed; the store refuses writes until it is reopened"
              : "background work failed, and will be tried again",
          cause);
    }
  }

  /**
   * Returns whether a flush, a merge or the build of a range filter is running, due or waiting for
   * a rest, and starts none.
   */
  public boolean hasWork() {
    // No writer builds a range filter, so one that the executor refuses is not on its way.
    Job build = Job.BUILD_RANGE_FILTER;
    return hasWritingWork()
        || (isDue(build) && !slots.isResting(build) && !slots.wasRejected(build));
  }

  /**
   * Asks in the order in which work is handed on, so that none slips past between two questions.
   */
  private boolean hasWritingWork() {
    return health.isWritable()
        && (slots.isFlushing()
            || slots.isMerging()
            || (!slots.isResting(Job.NEXT_MEMTABLE)
                && (flusher.isNextMemtableDue() || earlyFlush.isYes()))
            || (!slots.isResting(Job.FLUSH) && flusher.hasFrozen())
            || (!slots.isResting(Job.COMPACTION) && merge.isYes())
            || slots.isFlushing()
            || slots.isMerging());
  }

  /**
   * Waits for the running jobs, flushes what is still frozen, and merges a pile of runs. The store
   * must be marked closed, so that no job starts after.
   */
  public void close() {
    slots.awaitIdle();
    compactor.close();
    flusher.close();
    lastMerge.run();
  }
}
