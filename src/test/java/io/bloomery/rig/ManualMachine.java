package io.bloomery.rig;

import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.schedule.WorkListener;
import io.bloomery.internal.version.SystemClock;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/** A system's clock that can be set, and the time that really passes beside it. */
public final class ManualMachine {
  public final ManualClock clock = new ManualClock();
  private volatile long nanoTime = Long.MAX_VALUE - 1000; // It may wrap around.
  private final SystemClock systemClock = new SystemClock(clock, () -> nanoTime);

  /** Lets time pass. Moving {@link #clock} alone is a jump. */
  public synchronized void pass(Duration time) {
    nanoTime += time.toNanos();
    clock.advance(time);
  }

  public Environment environment(Disk disk, Environment.Ticker ticker) {
    LongSupplier random = () -> ThreadLocalRandom.current().nextLong();
    return new Environment(disk, systemClock, ticker, ticker, random, random, WorkListener.NONE);
  }
}
