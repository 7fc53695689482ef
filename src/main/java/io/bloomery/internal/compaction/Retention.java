package io.bloomery.internal.compaction;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Moment;
import java.util.Arrays;
import java.util.Collection;

/** What the open snapshots, and those yet to be taken, can still see. Immutable. */
public final class Retention {
  private final long[] sequences;
  private final long expiryHorizon;

  public Retention(Collection<Moment> snapshots, long now) {
    sequences = snapshots.stream().mapToLong(Moment::sequence).sorted().distinct().toArray();
    expiryHorizon = snapshots.stream().mapToLong(Moment::time).reduce(now, Math::min);
  }

  /**
   * Returns how many snapshots are too old to see a write. Where that number is the same for two
   * versions of a key, no reader can see the older version without the newer one hiding it.
   */
  int snapshotsBefore(long sequence) {
    int found = Arrays.binarySearch(sequences, sequence);
    return found >= 0 ? found : -found - 1;
  }

  /**
   * Returns the oldest reader that sees a write: a snapshot's sequence number, or {@link
   * Entry#NEWEST}.
   */
  long firstReaderOf(long sequence) {
    int first = snapshotsBefore(sequence);
    return first < sequences.length ? sequences[first] : Entry.NEWEST;
  }

  /** Returns whether every reader sees a write, so that none needs what it replaced. */
  public boolean isSeenByAll(long sequence) {
    return snapshotsBefore(sequence) == 0;
  }

  /** Returns the earliest time of any reader: what has expired by then has expired for all. */
  public long expiryHorizon() {
    return expiryHorizon;
  }
}
