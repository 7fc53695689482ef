package io.bloomery.internal.write;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks once a second, for all the stores of the JVM. The timer's thread only hands each task
 * to a worker, so a slow disk under one holds up no other. The threads end with the last task.
 */
public final class SharedTimer {
  /** Null while there is no task. Guarded by the class, as is {@link #tasks}. */
  private static @Nullable SharedTimer shared;

  private final Threads threads = new Threads("bloomery-timer");
  private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, threads);
  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, Threads.IDLE_SECONDS, SECONDS, new SynchronousQueue<>(), threads);
  private int tasks;

  private SharedTimer() {
    timer.setRemoveOnCancelPolicy(true);
  }

  /**
   * Returns what stops the task, to be called once. A task that is still running skips its turn.
   */
  public static synchronized Runnable everySecond(Runnable task) {
    SharedTimer used = shared != null ? shared : new SharedTimer();
    AtomicBoolean isRunning = new AtomicBoolean();
    Future<?> turns =
        used.timer.scheduleWithFixedDelay(() -> used.handOver(task, isRunning), 1, 1, SECONDS);
    shared = used;
    used.tasks++;
    return () -> used.stop(turns);
  }

  private void handOver(Runnable task, AtomicBoolean isRunning) {
    if (isRunning.compareAndSet(false, true)) {
      try {
        workers.execute(() -> run(task, isRunning));
      } catch (RuntimeException | Error noThread) {
        isRunning.set(false); // Throwing would cancel all later turns.
      }
    }
  }

  private static void run(Runnable task, AtomicBoolean isRunning) {
    try {
      task.run();
    } finally {
      isRunning.set(false);
    }
  }

  private void stop(Future<?> turns) {
    turns.cancel(false);
    synchronized (SharedTimer.class) {
      if (--tasks > 0) {
        return;
      }
      shared = null;
    }
    timer.shutdown();
    workers.shutdown();
    threads.awaitEnd();
  }
}
