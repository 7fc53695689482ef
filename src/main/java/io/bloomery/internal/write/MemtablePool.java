package io.bloomery.internal.write;

import io.bloomery.error.StoreException;
import io.bloomery.internal.diagnostics.Diagnostics;
import io.bloomery.options.Options;
import io.bloomery.options.SharedMemtableBudget;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/** The open stores that share one {@link SharedMemtableBudget}. Safe for many threads. */
final class MemtablePool {
  private static final Map<SharedMemtableBudget, MemtablePool> ALL = new WeakHashMap<>();

  private record Use(Backpressure store, long bytes) {}

  private final Set<Backpressure> stores = ConcurrentHashMap.newKeySet();
  private final long capacityBytes;

  private MemtablePool(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  /**
   * Returns the pool that {@code options} names, or else one of the store's own that has no limit.
   */
  static MemtablePool of(Options options) {
    synchronized (ALL) {
      return options
          .memtableBudget()
          .map(
              budget ->
                  ALL.computeIfAbsent(budget, same -> new MemtablePool(budget.capacityBytes())))
          .orElseGet(() -> new MemtablePool(Long.MAX_VALUE));
    }
  }

  /** Returns how much a store may write between two calls of {@link #enforce}. */
  long bytesBetweenChecks() {
    return capacityBytes / 64;
  }

  void add(Backpressure store) {
    stores.add(store);
  }

  void remove(Backpressure store) {
    stores.remove(store);
  }

  /** Flushes the largest memtables until all fit. The caller must hold no lock of any store. */
  void enforce() {
    List<Use> uses =
        stores.stream()
            .map(store -> new Use(store, store.flushableBytes()))
            .sorted(Comparator.comparingLong(Use::bytes).reversed())
            .toList();
    long total = uses.stream().mapToLong(Use::bytes).sum();
    for (int i = 0; total > capacityBytes; i++) {
      total -= uses.get(i).bytes;
      try {
        uses.get(i).store.flush();
      } catch (IllegalStateException | StoreException e) {
        // That store's own writers hear of its trouble, and this writer may have no part in it.
        Diagnostics.debug("could not flush a store for the shared memtable budget", e);
      }
    }
  }
}
