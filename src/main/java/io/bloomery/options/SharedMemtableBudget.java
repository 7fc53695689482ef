package io.bloomery.options;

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
   * Creates a budget of so many bytes on the Java heap. The total is checked each time that a store
   * has taken a 64th of it, so each store that is being written to may pass it by that much.
   *
   * @throws IllegalArgumentException unless {@code capacityBytes} is positive
   */
  public static SharedMemtableBudget ofBytes(long capacityBytes) {
    return new SharedMemtableBudget(
        Require.inRange(capacityBytes, 1, Long.MAX_VALUE, "capacityBytes"));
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
