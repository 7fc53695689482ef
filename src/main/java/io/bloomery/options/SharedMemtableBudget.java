package io.bloomery.options;

import io.bloomery.internal.base.Checks;

/**
 * One limit for the memtables of many stores. When those opened with the same instance hold more
 * than this together, the writer that notices flushes the largest memtables first. A store leaves
 * the budget when it closes, so there is nothing to close here.
 *
 * <p>Safe to share between threads.
 */
public final class SharedMemtableBudget {
  private final long capacityBytes;

  private SharedMemtableBudget(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  /**
   * Creates a budget of so many bytes on the Java heap. It counts the memtables' filters too. It is
   * checked before each write, so each writing thread may pass it by one batch.
   *
   * @throws IllegalArgumentException unless {@code capacityBytes} is positive
   */
  public static SharedMemtableBudget ofBytes(long capacityBytes) {
    return new SharedMemtableBudget(
        Checks.inRange(capacityBytes, 1, Long.MAX_VALUE, "capacityBytes"));
  }

  /** Returns the limit. */
  public long capacityBytes() {
    return capacityBytes;
  }

  @Override
  public String toString() {
    return "SharedMemtableBudget.ofBytes(" + capacityBytes + ")";
  }
}
