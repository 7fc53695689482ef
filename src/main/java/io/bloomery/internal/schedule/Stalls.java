package io.bloomery.internal.schedule;

import io.bloomery.internal.base.Uninterruptibly;
import io.bloomery.internal.metrics.Counters;
import io.bloomery.internal.metrics.Events;
import io.bloomery.internal.metrics.Figure;
import io.bloomery.internal.metrics.StoreEvent;
import io.bloomery.internal.write.WriteController.Need;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Has writers wait, and reports each wait. Safe for many threads. */
final class Stalls {
  /** A thread cannot sleep for much less than this, so shorter delays are saved up. */
  private static final long MIN_SLEEP_NANOS = 500_000;

  private final Counters counters;
  private final Events events;
  private final AtomicLong savedUpNanos = new AtomicLong();

  Stalls(Counters counters, Events events) {
    this.counters = counters;
    this.events = events;
  }

  /** A writer sleeps for its own delay, and for at most half a millisecond of other writes'. */
  void delay(long ownNanos, Need coming) {
    if (ownNanos > 0) {
      long before =
          savedUpNanos.getAndUpdate(
              saved -> saved + ownNanos < MIN_SLEEP_NANOS ? saved + ownNanos : 0);
      if (before + ownNanos >= MIN_SLEEP_NANOS) {
        stall(
            coming,
            false,
            () -> {
              Uninterruptibly.sleep(before + ownNanos);
              return true;
            });
      }
    }
  }

  /** Runs the work that meets a need, and returns its result. */
  boolean stop(Need need, BooleanSupplier work) {
    return stall(need, true, work);
  }

  private boolean stall(Need need, boolean isStop, BooleanSupplier wait) {
    StoreEvent.Stall event = events.beginStall();
    long start = System.nanoTime();
    counters.add(Figure.STALLS, 1);
    try {
      return wait.getAsBoolean();
    } finally {
      long nanos = System.nanoTime() - start;
      counters.add(Figure.STALL_NANOS, nanos);
      if (event != null) {
        events.endStall(event, need.words(), isStop, nanos);
      }
    }
  }
}
