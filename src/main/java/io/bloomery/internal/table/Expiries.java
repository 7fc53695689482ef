package io.bloomery.internal.table;

import io.bloomery.internal.base.LongList;
import io.bloomery.internal.entry.Entry;
import java.util.Arrays;

/** When the entries of a table expire, and from that, when the table is worth rewriting. */
final class Expiries {
  /**
   * While entries go on expiring, a rewrite waits for this share of the bytes. An entry is then
   * rewritten two thirds of a time on average. A store that gets new rows as fast as the old expire
   * stays within 1.6 times its live bytes.
   */
  private static final double RECLAIM_SHARE = 0.6;

  /** Before a long wait for the next expiry, a rewrite is worth it for this share. */
  private static final double EARLY_RECLAIM_SHARE = 0.2;

  /**
   * A wait is long if it takes this share of the time from the first expiry until the rewrite is
   * due.
   */
  private static final double LONG_WAIT_SHARE = 0.75;

  private final LongList times = new LongList();
  private final LongList sizes = new LongList();
  private long bytes;
  private long earliest = Entry.NEVER;

  void add(Entry entry) {
    times.add(entry.expiresAt());
    sizes.add(entry.encodedLength());
    bytes += entry.encodedLength();
    earliest = Math.min(earliest, entry.expiresAt());
  }

  long earliest() {
    return earliest;
  }

  /**
   * Returns when to rewrite a table whose entries take {@code allBytes}, or {@link Entry#NEVER}.
   */
  long reclaimAt(long allBytes) {
    if (bytes == 0 || bytes < EARLY_RECLAIM_SHARE * allBytes) {
      return Entry.NEVER;
    }
    long[] sorted = times.toArray();
    Arrays.sort(sorted);
    int due = firstReaching(RECLAIM_SHARE * allBytes, sorted);

    double longWait = ((double) sorted[due] - earliest) * LONG_WAIT_SHARE;
    int at = firstReaching(EARLY_RECLAIM_SHARE * allBytes, sorted);
    while (at < due && (double) sorted[at + 1] - sorted[at] <= longWait) {
      at++;
    }
    return sorted[at];
  }

  /** Returns the place in {@code sorted} by which so many bytes have expired, or else the last. */
  private int firstReaching(double wantedBytes, long[] sorted) {
    long[] unsorted = times.toArray();
    long[] weights = sizes.toArray();
    int low = 0;
    int high = sorted.length - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (bytesExpiredAt(sorted[middle], unsorted, weights) < wantedBytes) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static long bytesExpiredAt(long time, long[] times, long[] sizes) {
    long expired = 0;
    for (int i = 0; i < times.length; i++) {
      expired += times[i] <= time ? sizes[i] : 0;
    }
    return expired;
  }
}
