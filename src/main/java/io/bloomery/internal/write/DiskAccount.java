package io.bloomery.internal.write;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The free space of one file system, as all the stores of this JVM that write there share it. Each
 * could otherwise count the same free bytes as its own reserve. {@link DiskReserve} says what the
 * layers are for. Safe for many threads.
 */
final class DiskAccount {
  /** An account lives for as long as a store refers to it, and its key for as long as it does. */
  private static final Map<Object, WeakReference<DiskAccount>> ALL = new WeakHashMap<>();

  /** A write is charged several times its size, so this lasts for about a megabyte of rows. */
  private static final long MAX_CREDIT_BYTES = 4 << 20;

  /** The reserve has room to shrink one table. So one store at a time may do that. */
  final ReentrantLock shrinkLock = new ReentrantLock(true);

  private final Object volume;
  private final Set<DiskReserve> stores = ConcurrentHashMap.newKeySet();
  private volatile DiskReserve.Space last = DiskReserve.Space.AMPLE;

  private DiskAccount(Object volume) {
    this.volume = volume;
  }

  static synchronized DiskAccount of(Object volume) {
    WeakReference<DiskAccount> known = ALL.get(volume);
    DiskAccount account = known == null ? null : known.get();
    if (account == null) {
      account = new DiskAccount(volume);
      ALL.remove(volume);
      ALL.put(account.volume, new WeakReference<>(account));
    }
    return account;
  }

  void add(DiskReserve store) {
    stores.add(store);
  }

  void remove(DiskReserve store) {
    stores.remove(store);
  }

  DiskReserve.Space last() {
    return last;
  }

  /**
   * Asks the disk, and holds {@code bytes} for the asking store if they fit.
   *
   * <p>Asking is slow. So each time, every store gets credit for as many bytes as are certainly
   * safe, and most writes only take their size off that.
   */
  synchronized DiskReserve.Space measure(DiskReserve asker, long bytes, DiskReserve.Use use) {
    long forFlushes = 0;
    long shrinkRoom = 0;
    long margins = 0;
    long largestMargin = 0;
    for (DiskReserve store : stores) {
      store.setCredit(0);
      DiskReserve.Needs needs = store.needs();
      forFlushes += needs.toFlush();
      shrinkRoom = Math.max(shrinkRoom, needs.toShrink());
      margins += needs.margin();
      largestMargin = Math.max(largestMargin, needs.margin());
    }
    // The disk is asked last, so a write that ends meanwhile is counted twice and not missed.
    long forShrinks = asker.freeBytes() - forFlushes;
    long forPuts = forShrinks - shrinkRoom - margins;
    DiskReserve.Space space =
        new DiskReserve.Space(
            forShrinks, forShrinks - shrinkRoom, forPuts, forPuts - largestMargin);
    last = space;
    long held = space.fits(bytes, use) ? bytes : 0;
    long credit =
        Math.min(MAX_CREDIT_BYTES, (space.forMerges() - held) / (2L * Math.max(1, stores.size())));
    for (DiskReserve store : stores) {
      store.setCredit(credit);
    }
    asker.hold(held);
    return space;
  }
}
