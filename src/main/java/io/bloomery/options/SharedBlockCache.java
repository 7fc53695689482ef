package io.bloomery.options;

import io.bloomery.internal.base.Checks;

/**
 * One block cache for many stores: those opened with the same instance together keep at most its
 * capacity. A store's blocks leave the cache when it closes, so there is nothing to close here.
 *
 * <p>Safe to share between threads.
 */
public final class SharedBlockCache {
  private final long capacityBytes;

  private SharedBlockCache(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  /**
   * Creates a cache of this capacity on the Java heap. A capacity of 0 caches nothing.
   *
   * @throws IllegalArgumentException if {@code capacityBytes} is negative
   */
  public static SharedBlockCache ofBytes(long capacityBytes) {
    return new SharedBlockCache(Checks.inRange(capacityBytes, 0, Long.MAX_VALUE, "capacityBytes"));
  }

  /** Returns the capacity. */
  public long capacityBytes() {
    return capacityBytes;
  }

  @Override
  public String toString() {
    return "SharedBlockCache.ofBytes(" + capacityBytes + ")";
  }
}
