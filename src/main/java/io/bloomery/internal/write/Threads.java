package io.bloomery.internal.write;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads that stores start. All are daemons, and end when they have been idle a while. */
public final class Threads {
  private static final int IDLE_SECONDS = 5;

  /** One thread for all the stores of the JVM. */
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, daemons("bloomery-timer"));

  static {
    TIMER.setRemoveOnCancelPolicy(true);
    TIMER.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    TIMER.allowCoreThreadTimeOut(true);
  }

  private Threads() {}

  public static Runnable everySecond(Runnable task) {
    Future<?> ticks = TIMER.scheduleWithFixedDelay(task, 1, 1, TimeUnit.SECONDS);
    return () -> ticks.cancel(false);
  }

  /** Returns a thread for each of two merges and one more, so that a flush never waits for them. */
  static ExecutorService forOneStore() {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            3,
            3,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            daemons("bloomery-background"));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private static ThreadFactory daemons(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
