package io.bloomery.internal.table;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts the users of something that must be closed. Once the count is zero, it stays zero. */
public final class References {
  private final AtomicInteger count = new AtomicInteger(1);

  /** Adds a user, unless the last one has left. */
  public boolean tryRetain() {
    for (int users = count.get(); users > 0; users = count.get()) {
      if (count.compareAndSet(users, users + 1)) {
        return true;
      }
    }
    return false;
  }

  /** Removes a user, and returns whether it was the last. */
  public boolean release() {
    return count.decrementAndGet() == 0;
  }
}
