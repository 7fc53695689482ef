package io.bloomery.internal.memtable;

import io.bloomery.internal.entry.Deletions;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.internal.entry.Span;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.options.KeyRange;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * A skip list of entries, behind a small Bloom filter that spares most misses the search, and the
 * range deletions beside it.
 */
public final class Memtable implements Deletions {
  /** The filter takes this share of the memtable's capacity: 20 bits for a row of 160 bytes. */
  private static final int BYTES_PER_FILTER_WORD = 512;

  /**
   * A log may carry a memtable of this size from one open to the next. A larger one is flushed, so
   * that what an open needs does not depend on the settings of the one before.
   */
  public static final long MAX_CARRIED_BYTES = 4 << 20;

  private final SkipList entries = new SkipList();
  private final GrowingDeletions rangeDeletions = new GrowingDeletions();
  private final long[] filter;
  private final LongAdder wastedSteps = new LongAdder();

  // A reader first reads the store's sequence number, which the writer sets after these fields.
  private long lastSequence;
  private long bytes;
  private long values;
  private long deletions;
  private long expiringBytes;
  private long earliestExpiry = Entry.NEVER;
  private long latestExpiry = Long.MIN_VALUE;

  /** Sizes the filter for {@code capacityBytes}. More may be added, at some cost in speed. */
  public Memtable(long capacityBytes) {
    filter = new long[(int) Math.max(8, capacityBytes / BYTES_PER_FILTER_WORD)];
  }

  /** Where a key belongs in one memtable. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  public record Place(Memtable memtable, long[] path) {}

  /** Does the slow half of an {@link #add}, which waits for memory and needs no lock. */
  public Place placeOf(byte[] key) {
    return new Place(this, entries.pathTo(key));
  }

  /** Copies in an entry that is newer than all the others. For one thread at a time. */
  public void add(Entry entry) {
    add(entry, null);
  }

  /** As above, given the place of its key. That of another memtable is ignored. */
  public void add(Entry entry, @Nullable Place place) {
    if (entry.isRangeDeletion()) {
      Span span = entry.span();
      bytes += rangeDeletions.add(span);
      deletions += Math.max(1, entries.estimateCount(span.start(), span.end()));
    } else {
      addEntry(entry, place != null && place.memtable == this ? place.path : null);
    }
    lastSequence = entry.sequence();
  }

  private void addEntry(Entry entry, long @Nullable [] path) {
    long hash = KeyHash.of(entry.array(), entry.keyStart(), entry.keyLength());
    filter[KeyHash.scale(hash, filter.length)] |= bitsOf(hash);
    int added = entries.add(entry, path);
    bytes += added;
    if (entry.isDeletion()) {
      deletions++;
    } else {
      values++;
    }
    if (entry.expires()) {
      expiringBytes += added;
      earliestExpiry = Math.min(earliestExpiry, entry.expiresAt());
      latestExpiry = Math.max(latestExpiry, entry.expiresAt());
    }
  }

  /** Returns false only if no entry has a key with this hash. */
  public boolean mayContain(long hash) {
    long bits = bitsOf(hash);
    return (filter[KeyHash.scale(hash, filter.length)] & bits) == bits;
  }

  /** Five bits in one word. Java shifts a long by the low six bits of the distance alone. */
  private static long bitsOf(long hash) {
    return (1L << hash)
        | (1L << (hash >>> 6))
        | (1L << (hash >>> 12))
        | (1L << (hash >>> 18))
        | (1L << (hash >>> 24));
  }

  /** Returns the newest entry for {@code key} that is not after {@code sequence}, or null. */
  public @Nullable Entry find(byte[] key, long sequence) {
    return entries.find(key, sequence);
  }

  /** Returns a cursor from the near end of {@code range}. It also sees entries added later. */
  public EntryCursor cursor(KeyRange range) {
    return range.isReversed()
        ? entries.backwardFrom(range.upperBound())
        : entries.forwardFrom(range.lowerBound(), Entry.NEWEST);
  }

  /**
   * As {@link #cursor}, but it may leave out versions that a reader at {@code sequence} ignores.
   */
  public SeekableCursor cursorAt(KeyRange range, long sequence) {
    return new SeekingCursor(entries, cursor(range), range.isReversed(), sequence);
  }

  @Override
  public @Nullable Span covering(byte[] key, long sequence) {
    return hasRangeDeletions() ? rangeDeletions.covering(key, sequence) : null;
  }

  public boolean hasRangeDeletions() {
    return rangeDeletions.count() > 0;
  }

  /** Returns the range deletions up to {@code sequence}, oldest first. */
  public List<Span> spans(long sequence) {
    return rangeDeletions.upTo(sequence);
  }

  public boolean isEmpty() {
    return lastSequence == 0;
  }

  public long lastSequence() {
    return lastSequence;
  }

  /** Returns the heap that the entries and their links take. */
  public long bytes() {
    return bytes;
  }

  public long values() {
    return values;
  }

  /** Counts a range deletion as about the entries that it hides here. */
  public long deletions() {
    return deletions;
  }

  /** Returns about how many bytes have expired, as if the expiries were evenly spread. */
  public long expiredBytesAt(long time) {
    if (time < earliestExpiry || time >= latestExpiry) {
      return time < earliestExpiry ? 0 : expiringBytes;
    }
    return (long)
        (expiringBytes
            * (((double) time - earliestExpiry) / ((double) latestExpiry - earliestExpiry + 1)));
  }

  /** Counts time that a reader spent on dead entries, in steps of a cursor. */
  public void wasted(int steps) {
    wastedSteps.add(steps);
  }

  public long wastedSteps() {
    return wastedSteps.sum();
  }
}
