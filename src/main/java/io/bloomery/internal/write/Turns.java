package io.bloomery.internal.write;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Lets one thread at a time have the store to itself, while other writers wait. Those who want a
 * turn and those who want to write are served in order. While nobody wants a turn, a writer only
 * reads one number.
 *
 * <p>The holder runs a user's code, which may wait for one of the others. So every wait ends, and
 * the waiter then goes ahead. That may cost the holder a conflict, but never a wrong result.
 */
public final class Turns {
  private static final long WRITER_WAIT_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long TURN_WAIT_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock(true);
  private final AtomicInteger wanted = new AtomicInteger();

  /** Returns whether the caller has the turn, which it must then give back. */
  public boolean take() {
    boolean isTaken = false;
    wanted.incrementAndGet();
    try {
      isTaken = await(lock.writeLock(), TURN_WAIT_NANOS);
      return isTaken;
    } finally {
      if (!isTaken) {
        wanted.decrementAndGet();
      }
    }
  }

  public void giveBack() {
    wanted.decrementAndGet();
    lock.writeLock().unlock();
  }

  /**
   * Waits for other threads' turns. If it returns true, the writer must call {@link #leave} after
   * its write.
   */
  boolean enter() {
    return wanted.get() > 0 && await(lock.readLock(), WRITER_WAIT_NANOS);
  }

  void leave() {
    lock.readLock().unlock();
  }

  /** An interrupt is kept for later. */
  private static boolean await(Lock side, long nanos) {
    long deadline = System.nanoTime() + nanos;
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return side.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
