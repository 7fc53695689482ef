package io.bloomery.internal.version;

import io.bloomery.internal.entry.Times;
import java.time.InstantSource;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The system's clock, checked against {@link System#nanoTime}, which nobody can set.
 *
 * <p>A read at a wrong time is wrong once, but a merge at a wrong time erases rows for good. So
 * merges use a time that runs with {@code nanoTime}. It follows the clock back at once, and follows
 * a jump ahead only when the clock has stayed there for an hour. A machine that wakes from sleep
 * shows such a jump too, and so keeps some expired rows for an hour longer.
 */
public final class SystemClock implements ExpiryClock {
  /** One for the JVM, so that reopening a store does not make a jump believed. */
  public static final SystemClock REAL = new SystemClock(InstantSource.system(), System::nanoTime);

  /** The start of 2026, before which no Bloomery existed. */
  private static final long EARLIEST_TRUE_TIME = TimeUnit.SECONDS.toNanos(1_767_225_600);

  /** A smaller difference between two readings is drift, or a correction of drift. */
  private static final long JUMP_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final long DOUBT_NANOS = TimeUnit.HOURS.toNanos(1);

  private final InstantSource wall;
  private final LongSupplier nanoTime;
  private final long startNanos;

  // An origin is the time at which this object was made, as one reading of the clock has it.
  private long confirmedOrigin;

  /** How long this object had existed when the clock was first seen ahead, or -1. */
  private long aheadSince = -1;

  /** The earliest origin since then. A further jump thus has an hour of its own. */
  private long doubtedOrigin;

  public SystemClock(InstantSource wall, LongSupplier nanoTime) {
    this.wall = wall;
    this.nanoTime = nanoTime;
    this.confirmedOrigin = read();
    this.startNanos = nanoTime.getAsLong();
  }

  @Override
  public long read() {
    return Times.of(wall.instant());
  }

  @Override
  public boolean isSet(long reading) {
    return reading >= EARLIEST_TRUE_TIME;
  }

  /** The clock is read first, so that a pause between the two readings errs on the early side. */
  @Override
  public synchronized long confirmedTime() {
    long reading = Math.max(0, read());
    long age = nanoTime.getAsLong() - startNanos;
    long origin = reading - age;
    if (origin - JUMP_NANOS < confirmedOrigin) {
      confirmedOrigin = origin;
      aheadSince = -1;
    } else if (aheadSince < 0) {
      doubtedOrigin = origin;
      aheadSince = age;
    } else {
      doubtedOrigin = Math.min(doubtedOrigin, origin);
      if (age - aheadSince >= DOUBT_NANOS) {
        confirmedOrigin = doubtedOrigin;
        aheadSince = -1;
      }
    }
    return confirmedOrigin + age;
  }
}
