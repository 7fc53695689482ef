package io.bloomery.internal.version;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.ReadPoint;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** What the open snapshots, and those yet to be taken, can still see. Immutable. */
public final class Retention {
  /** For a copy or a recovery, which has no snapshots and leaves expired rows to later merges. */
  public static final Retention NEWEST_VERSIONS = new Retention(List.of(), Long.MIN_VALUE);

  private final long[] sequences;
  private final long expiryHorizon;

  public Retention(Collection<ReadPoint> snapshots, long now) {
    this(
        snapshots.stream().mapToLong(ReadPoint::sequence).sorted().distinct().toArray(),
        snapshots.stream().mapToLong(ReadPoint::time).reduce(now, Math::min));
  }

  private Retention(long[] sequences, long expiryHorizon) {
    this.sequences = sequences;
    this.expiryHorizon = expiryHorizon;
  }

  /** Returns a retention that also keeps every expired value, whatever the clock says. */
  public Retention keepingExpired() {
    return new Retention(sequences, Long.MIN_VALUE);
  }

  /**
   * Returns how many snapshots are too old to see a write. Where that number is the same for two
   * versions of a key, no reader can see the older version without the newer one hiding it.
   */
  public int snapshotsBefore(long sequence) {
    int found = Arrays.binarySearch(sequences, sequence);
    return found >= 0 ? found : -found - 1;
  }

  /**
   * Returns the oldest reader that sees a write: a snapshot's sequence number, or {@link
   * Entry#NEWEST}.
   */
  public long firstReaderOf(long sequence) {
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
