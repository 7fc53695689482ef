package io.bloomery.internal.write;

import io.bloomery.internal.diagnostics.Diagnostics;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * One kind of background work, which is with the executor at most once at a time. After a failure
 * it rests for a tick, and for twice as long after each further one in a row.
 */
final class Job {
  private static final int MAX_REST_TICKS = 16;

  private final Executor executor;
  private final Runnable work;
  private final Runnable afterwards;
  private final Consumer<Throwable> onFailure;
  private final AtomicBoolean isHandedOver = new AtomicBoolean();
  private final AtomicInteger ticksToRest = new AtomicInteger();
  private volatile int lastRest;

  /** {@code afterwards} runs when the job can be started again, and may do so. */
  Job(Executor executor, Runnable work, Runnable afterwards, Consumer<Throwable> onFailure) {
    this.executor = executor;
    this.work = work;
    this.afterwards = afterwards;
    this.onFailure = onFailure;
  }

  void start() {
    if (!isResting() && isHandedOver.compareAndSet(false, true)) {
      try {
        executor.execute(this::run);
      } catch (RuntimeException | Error e) {
        // Not only a rejection: a pool that cannot start a thread throws an OutOfMemoryError.
        isHandedOver.set(false);
        Diagnostics.debug("the executor refused background work, which writers will do", e);
      }
    }
  }

  boolean isResting() {
    return ticksToRest.get() > 0;
  }

  void tick() {
    if (isResting()) {
      ticksToRest.decrementAndGet();
    }
  }

  private void run() {
    try {
      work.run();
      lastRest = 0;
      isHandedOver.set(false);
      afterwards.run();
    } catch (RuntimeException | Error e) {
      int rest = Math.min(MAX_REST_TICKS, Math.max(1, 2 * lastRest));
      lastRest = rest;
      ticksToRest.set(rest);
      isHandedOver.set(false);
      onFailure.accept(e);
    }
  }
}
