package io.bloomery.internal.schedule;

import io.bloomery.options.SharedMemtableBudget;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the heap of all the memtables that share one {@link SharedMemtableBudget}, and flushes the
 * largest when they pass it. A memtable takes its heap in arrays, so most writes change no count.
 * Safe for many threads.
 */
final class WriteBufferManager {
  private static final Map<SharedMemtableBudget, WriteBufferManager> ALL = new WeakHashMap<>();

  private final long capacityBytes;
  private final AtomicLong usedBytes = new AtomicLong();
  private final Set<Share> shares = ConcurrentHashMap.newKeySet();

  private WriteBufferManager(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  /** A store that names no budget gets one of its own, which has no limit. */
  static synchronized Share shareFor(StoreParts store, Admission admission) {
    WriteBufferManager manager =
        store
            .options()
            .memtableBudget()
            .map(
                budget ->
                    ALL.computeIfAbsent(
                        budget, same -> new WriteBufferManager(budget.capacityBytes())))
            .orElseGet(() -> new WriteBufferManager(Long.MAX_VALUE));
    return manager.new Share(store, admission);
  }

  /** One store's part of the count. */
  final class Share {
    private final StoreParts store;
    private final Admission admission;
    private volatile long countedBytes;

    /** Memtables that cannot be flushed are not counted, or they would leave the others no room. */
    private volatile boolean hasFailedToFlush;

    private Share(StoreParts store, Admission admission) {
      this.store = store;
      this.admission = admission;
    }

    void open() {
      shares.add(this);
      update();
      boolean mayHelp = true;
      while (mayHelp && bytesLeft() < 0) {
        mayHelp = flushLargest();
      }
    }

    /** The store must be marked closed. */
    void close() {
      shares.remove(this);
      update();
    }

    long bytesLeft() {
      return capacityBytes - usedBytes.get();
    }

    /** Brings the count up to date. It needs no memory. */
    void update() {
      if (flushableBytes() != countedBytes) {
        synchronized (this) {
          long bytes = flushableBytes();
          usedBytes.addAndGet(bytes - countedBytes);
          countedBytes = bytes;
        }
      }
    }

    private long flushableBytes() {
      return store.health().isWritable() && !hasFailedToFlush
          ? store.view().memtableHeapBytes()
          : 0;
    }

    void tryAgain() {
      hasFailedToFlush = false;
      update();
    }

    /**
     * Flushes the store with the most in memory, unless all fit. Returns false if there is nothing
     * left to flush. The caller must hold no lock of any store.
     */
    boolean flushLargest() {
      shares.forEach(Share::update); // Flushes do not report here.
      if (bytesLeft() >= 0) {
        return true;
      }
      Optional<Share> largest =
          shares.stream()
              .filter(share -> share.countedBytes > 0)
              .max(Comparator.comparingLong(share -> share.countedBytes));
      largest.ifPresent(Share::flush);
      return largest.isPresent();
    }

    private void flush() {
      hasFailedToFlush = !admission.tryFlush();
      update();
    }
  }
}
