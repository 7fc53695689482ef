package io.bloomery.internal.write;

import io.bloomery.internal.sstable.Table;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/** A place in which one thread at a time merges, and the tables that its merge has taken. */
final class Lane {
  /** Fair, so that a user's call is not overtaken by one background merge after another. */
  private final ReentrantLock lock = new ReentrantLock(true);

  private volatile Set<Table> taken = Set.of();

  boolean isBusy() {
    return lock.isLocked() || lock.hasQueuedThreads();
  }

  /** Waits for the lane, and runs {@code work} in it. */
  boolean run(BooleanSupplier work) {
    lock.lock();
    return runAndLeave(work);
  }

  /** Runs {@code work} unless the lane is busy, in which case it returns false. */
  boolean tryRun(BooleanSupplier work) {
    return !isBusy() && lock.tryLock() && runAndLeave(work);
  }

  /** Nothing is allocated outside the try, so not even a full heap can leave the lane locked. */
  private boolean runAndLeave(BooleanSupplier work) {
    try {
      return work.getAsBoolean();
    } finally {
      taken = Set.of();
      lock.unlock();
    }
  }

  /** Keeps other merges off these tables until the work in this lane ends. */
  void take(List<Table> tables) {
    taken = Set.copyOf(tables);
  }

  Set<Table> taken() {
    return taken;
  }

  /** Waits for the work that is in the lane now. */
  @SuppressWarnings("LockNotBeforeTry") // Getting the lock is the wait; nothing is done with it.
  void await() {
    lock.lock();
    lock.unlock();
  }
}
