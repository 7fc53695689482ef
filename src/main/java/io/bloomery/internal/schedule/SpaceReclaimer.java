package io.bloomery.internal.schedule;

import io.bloomery.internal.compaction.Shrinker;
import io.bloomery.internal.write.DiskReserve;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BooleanSupplier;

/**
 * Frees disk space for a write that has found none. It flushes the store, then the other stores on
 * its disk, and then shrinks its tables. A flush gives back the room of its log, and lets deletions
 * take effect. Safe for many threads.
 */
final class SpaceReclaimer {
  /** A put makes room this many times, if other puts keep taking it. */
  private static final int MAX_ROUNDS = 8;

  /** A table of less than this would take more blocks than its flush frees. */
  private static final long MIN_BYTES_WORTH_FLUSHING = 16 << 10;

  /** One for each store that is open for writing. */
  private static final Set<SpaceReclaimer> OPEN =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private final StoreParts store;
  private final Admission admission;
  private final ForegroundJobs jobs;

  SpaceReclaimer(StoreParts store, Admission admission, ForegroundJobs jobs) {
    this.store = store;
    this.admission = admission;
    this.jobs = jobs;
  }

  void open() {
    OPEN.add(this);
    store.reserve().open();
  }

  void close() {
    OPEN.remove(this);
    store.reserve().close();
  }

  /** Returns whether there is now room for so many bytes beside the reserve. */
  boolean makeRoom(long bytes, boolean isPut) {
    DiskReserve reserve = store.reserve();
    BooleanSupplier isNeeded = () -> reserve.measure().forPuts() < bytes;
    int rounds = 0;
    do {
      admission.flush();
      flushNeighboursWhile(isNeeded);
      jobs.shrinkForWriter(isNeeded, isPut ? Shrinker.Gain.WORTHWHILE : Shrinker.Gain.ANY);
      if (!isNeeded.getAsBoolean()) {
        return true;
      }
    } while (isPut
        && ++rounds < MAX_ROUNDS
        && (store.view().active().values() > 0 || reserve.isHolding()));
    return false;
  }

  private void flushNeighboursWhile(BooleanSupplier isNeeded) {
    for (SpaceReclaimer other : OPEN.toArray(new SpaceReclaimer[0])) {
      if (other != this
          && other.store.reserve().sharesDiskWith(store.reserve())
          && other.store.view().memtableHeapBytes() >= MIN_BYTES_WORTH_FLUSHING
          && isNeeded.getAsBoolean()) {
        other.admission.tryFlush();
      }
    }
  }
}
