package io.bloomery.internal.write;

import io.bloomery.internal.budget.FilterLoader;
import io.bloomery.internal.diagnostics.Diagnostics;
import io.bloomery.internal.metrics.Counter;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.state.Health;
import io.bloomery.options.Options;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Hands flushes and merges to an executor when they fall due, and again after they have failed. */
public final class Background {
  private final Flusher flusher;
  private final Compactor compactor;
  private final FilterLoader filters;
  private final Health health;

  private final Room room;
  private final Counters counters;
  private final Executor executor;
  private final Threads threads = new Threads("bloomery-background");
  private final @Nullable ExecutorService ownThreads;

  private final Job flush;
  private final Job merge;
  private final Job mergeAlongside;
  private final Job adaptFilters;
  private final Job review;

  public Background(
      Flusher flusher,
      Compactor compactor,
      FilterLoader filters,
      Room room,
      Health health,
      Counters counters,
      Options options) {

    this.room = room;
    this.counters = counters;
    this.flusher = flusher;
    this.compactor = compactor;
    this.filters = filters;
    this.health = health;
    this.ownThreads = options.executor().isPresent() ? null : newPool(threads);
    this.executor = ownThreads != null ? ownThreads : options.executor().orElseThrow();
    this.flush = job(() -> clearRefusalAfter(flusher::work));
    this.merge = job(() -> clearRefusalAfter(() -> repeat(compactor::compactOnce)));
    this.mergeAlongside = job(() -> repeat(compactor::compactAlongside));
    // It runs under a monitor that a close needs, so it starts nothing that a close waits for.
    this.adaptFilters = new Job(executor, filters::adapt, () -> {}, this::failed);

    this.review = job(flusher::lookForGarbage);
  }

  /** A thread for each of two merges and one more, so that a flush never waits for them. */
  private static ExecutorService newPool(Threads threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            3, 3, Threads.IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads);
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private Job job(Runnable work) {
    return new Job(executor, work, this::wake, this::failed);
  }

  /** Starts the work that no write prompts. */
  public void tick() {
    List.of(flush, merge, mergeAlongside, adaptFilters, review).forEach(Job::tick);

    if (health.isWritable()) {

      flusher.lookForGarbage();
      if (compactor.isWaitingForRoom()) {
        merge.start();
      }
    }
    wake();
  }

  /** Starts whatever is due and not yet on its way. */
  public void wake() {
    wakeFlusher();
    if (health.isWritable() && compactor.isDue()) {
      merge.start();
    }
    if (health.isWritable() && compactor.isDueAlongside()) {
      mergeAlongside.start();
    }
  }

  /** For writers, who should not spend their time on planning merges. */
  void wakeFlusher() {
    if (health.isWritable() && flusher.isDue()) {
      flush.start();
    }
  }

  /** Has the planner look at the store before the next tick. */
  public void readersComplained() {
    if (health.isWritable()) {
      review.start();
    }
  }

  /** Has the filter budget looked at again, when enough lookups have been sampled. */
  public void lookupSampled() {
    if (filters.countSample()) {
      adaptFilters.start();
    }
  }

  /**
   * Asks in the order in which work is handed on, so that none slips past between two questions.
   */
  public boolean hasWork() {
    return health.isWritable()
        && ((!flush.isResting() && (flusher.garbageToFlush().isPresent() || flusher.isDue()))
            || flusher.isRunning()
            || (!merge.isResting() && compactor.isOutOfShape())
            || compactor.isRunning());
  }

  /**
   * Writers are refused for a full disk or for work that fails, so this may have ended a refusal.
   */
  private void clearRefusalAfter(Runnable work) {
    work.run();
    if (!room.wasShort()
        && !flush.isResting()
        && !merge.isResting()
        && !compactor.isWaitingForRoom()) {
      health.clearRefusal();
    }
  }

  /** Reports a failure that no caller is there to receive. */
  public void failed(Throwable cause) {
    health.failIfFinal(cause);
    if (health.isOpen()) {
      counters.add(Counter.BACKGROUND_FAILURES, 1);
      Diagnostics.warn(
          health.hasFailed()
              ? "background work failed; the store refuses writes until it is reopened"
              : "background work failed, and will be tried again",
          cause);
    }
  }

  private void repeat(BooleanSupplier step) {
    boolean didWork = true;
    while (didWork && health.isWritable()) {
      didWork = step.getAsBoolean();
    }
  }

  /**
   * Waits for running work, and closes the logs. The store must be marked closed, so that none
   * starts after.
   */
  public void close() {
    try {
      flusher.close();
    } finally {
      compactor.close();
      if (ownThreads != null) {
        ownThreads.shutdown();
      }
    }
  }

  /** Waits until the store's own threads have ended, which they do after {@link #close}. */
  public void awaitThreads() {
    threads.awaitEnd();
  }
}
