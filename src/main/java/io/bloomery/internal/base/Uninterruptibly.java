package io.bloomery.internal.base;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits that an interrupt does not end. The thread's flag is set again afterwards, for the caller's
 * own code to find.
 */
public final class Uninterruptibly {
  private Uninterruptibly() {}

  /** As {@link Object#wait()}: the caller holds the monitor, and checks its condition in a loop. */
  public static void waitOn(Object monitor) {
    waitAtMost(monitor, 0);
  }

  /** As above, up to a time of {@link System#nanoTime}. Returns false if that has passed. */
  public static boolean waitOn(Object monitor, long deadline) {
    long nanos = deadline - System.nanoTime();
    if (nanos > 0) {
      waitAtMost(monitor, TimeUnit.NANOSECONDS.toMillis(nanos) + 1);
    }
    return nanos > 0;
  }

  @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
  private static void waitAtMost(Object monitor, long millis) {
    boolean interrupted = Thread.interrupted();
    try {
      monitor.wait(millis);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    restore(interrupted);
  }

  public static void sleep(long nanos) {
    long end = System.nanoTime() + nanos;
    boolean interrupted = false;
    while (end - System.nanoTime() > 0) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(end - System.nanoTime());
    }
    restore(interrupted);
  }

  public static void join(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    restore(interrupted);
  }

  /** Sets the thread's flag again, after a call that had to clear it. */
  public static void restore(boolean interrupted) {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
