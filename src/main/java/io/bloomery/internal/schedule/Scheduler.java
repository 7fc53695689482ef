package io.bloomery.internal.schedule;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.budget.FilterLoader;
import io.bloomery.internal.compaction.Shrinker;
import io.bloomery.internal.memtable.Memtable;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.read.ReadCompactionTrigger;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Health;
import io.bloomery.internal.write.DiskFullException;
import io.bloomery.internal.write.DiskReserve;
import io.bloomery.internal.write.GroupCommit;
import io.bloomery.options.KeyRange;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts a store's jobs. A job reaches a thread in one of three ways:
 *
 * <ul>
 *   <li>It is due, and {@link #wake} hands it to the executor. Each dispatch runs one job, so
 *       stores that share an executor take turns.
 *   <li>A stopped writer needs it, and runs it unless another thread has begun it.
 *   <li>It is a step of a request, such as {@code compact()}. Requests queue, go before automatic
 *       merges, and run on their callers' threads.
 * </ul>
 *
 * <p>A job that fails has lost nothing, and is tried again. Safe for many threads.
 */
public final class Scheduler {
  private final JobSlots slots;
  private final Flusher flusher;
  private final Compactor compactor;
  private final FilterLoader filters;
  private final DiskReserve reserve;
  private final Health health;
  private final Counters counters;
  private final Executor executor;

  /** Calls of {@code compact()} and the like. They may take hours, so no writer waits for one. */
  private final AtomicInteger userRequests = new AtomicInteger();

  public Scheduler(
      StoreParts store, GroupCommit commit, ReadCompactionTrigger trigger, Executor executor) {
    this.slots = new JobSlots(store.versions());
    this.flusher = new Flusher(store, commit, trigger);
    this.compactor = new Compactor(store, slots);
    this.filters = store.installer().filters();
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
      case LEVEL_0_COMPACTION -> compactor.isDueInLevel0();
      case ADAPT_FILTERS -> filters.isRoundDue();
    };
  }

  /** Returns whether it found something to do. The caller has the job's slot. */
  private boolean run(Job job) {
    return switch (job) {
      case NEXT_MEMTABLE -> flusher.prepareNextMemtable();
      case FLUSH -> flusher.flushOldest();
      case COMPACTION -> compactor.compact();
      case LEVEL_0_COMPACTION -> compactor.compactLevel0();
      case ADAPT_FILTERS -> filters.adapt();
    };
  }

  private boolean isAllowed(Job job) {
    return job == Job.ADAPT_FILTERS ? health.isOpen() : health.isWritable();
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
  private void wake(Job job) {
    if (dispatchIfDue(job)) {
      wake();
    }
  }

  /** Starts what readers have made due. While there is nothing, it only reads two fields. */
  public void hearReaders() {
    if (filters.isRoundDue()) {
      wake(Job.ADAPT_FILTERS);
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
    if (health.isWritable()) {
      if (reserve.wasShort()) {
        reserve.measure();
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
    if (!reserve.wasShort()
        && !compactor.isWaitingForRoom()
        && Job.ALL.stream().noneMatch(slots::isResting)) {
      health.clearRefusal();
    }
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
    wake();
    return result;
  }

  /** Runs {@code work} in the job's slot. If another thread has that, waits for it instead. */
  private void runOrWait(Job job, BooleanSupplier work) {
    if (slots.tryTake(job)) {
      runTaken(job, work);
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
    wake(Job.FLUSH);
  }

  /** Returns once a memtable that has been frozen is in a table. */
  void flush(Memtable memtable) {
    while (flusher.isFrozen(memtable)) {
      runOrWait(Job.FLUSH, () -> flusher.isFrozen(memtable) && flusher.flushOldest());
    }
  }

  /** Returns once the memtables that are frozen now are in tables. */
  void flushFrozen() {
    flusher.newestFrozen().ifPresent(this::flush);
    slots.awaitEnd(Job.FLUSH); // A flush that has just ended may still be deleting its log.
  }

  /**
   * Runs a merge that makes room in level 0, or waits for one. Returns false if none can.
   *
   * @param seen the {@link #changes} from before the writer looked at level 0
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
    BooleanSupplier level0Merge = compactor::compactLevel0;
    requireNotInside(Job.LEVEL_0_COMPACTION);
    if (slots.changes() != seen) {
      return true;
    }
    if (slots.tryTake(Job.COMPACTION)) {
      boolean isAlone = !slots.isRunning(Job.LEVEL_0_COMPACTION);
      if (runTaken(Job.COMPACTION, anyMerge)) {
        return true;
      }
      slots.awaitEnd(Job.LEVEL_0_COMPACTION);
      return !isAlone;
    }
    if (slots.tryTake(Job.LEVEL_0_COMPACTION)) {
      if (runTaken(Job.LEVEL_0_COMPACTION, level0Merge)) {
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
   * Merges a range into the last level. Throws if a table is damaged, or the disk has no room for
   * the result.
   */
  public void compact(KeyRange range) {
    requestSteps(
        compactor::dropCovered, // What can go unread need not be merged.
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
    requireNotInside(Job.LEVEL_0_COMPACTION);
    slots.takeForRequest();
    return runTaken(Job.COMPACTION, step);
  }

  long changes() {
    return slots.changes();
  }

  boolean isFlushing() {
    return slots.isRunning(Job.FLUSH) || slots.isRunning(Job.NEXT_MEMTABLE);
  }

  boolean isMerging() {
    return slots.isRunning(Job.COMPACTION) || slots.isRunning(Job.LEVEL_0_COMPACTION);
  }

  boolean isInUse(Table table) {
    return slots.isInUse(table);
  }

  /**
   * Returns whether a flush or a merge is running or due, and starts none. It asks in the order in
   * which work is handed on, so that none slips past between two questions.
   */
  public boolean hasWork() {
    return health.isWritable()
        && (isFlushing()
            || isMerging()
            || (!slots.isResting(Job.NEXT_MEMTABLE) && flusher.hasWorkForNextMemtable())
            || (!slots.isResting(Job.FLUSH) && flusher.hasFrozen())
            || (!slots.isResting(Job.COMPACTION) && compactor.isOutOfShape())
            || isFlushing()
            || isMerging());
  }

  /**
   * Waits for the running jobs, and flushes what is still frozen. The store must be marked closed,
   * so that no job starts after.
   */
  public void close() {
    slots.awaitIdle();
    compactor.lookForRoomAgain(); // It lets go of the tree.
    flusher.close();
  }
}
