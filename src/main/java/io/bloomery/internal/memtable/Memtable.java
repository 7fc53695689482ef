package io.bloomery.internal.memtable;

import io.bloomery.internal.entry.Deletions;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.EntryCursor;
import io.bloomery.internal.entry.EntrySizes;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.entry.RangeTombstone;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.options.KeyRange;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * A B+tree of entries, behind a small Bloom filter that spares most misses the search, and the
 * range deletions beside it.
 */
public final class Memtable implements Deletions {
  /** The filter has a word for this many bytes of entries: 19 bits for a row of 150 bytes. */
  private static final int BYTES_PER_FILTER_WORD = 512;

  private static final int MIN_FILTER_WORDS = 8;

  /** A filter that has been outgrown is built again, for this many times the entries. */
  private static final int FILTER_GROWTH = 8;

  /** Rejects every key. It is replaced before the first entry is added. */
  private static final long[] EMPTY_FILTER = new long[1];

  /**
   * A log may carry a memtable of this size from one open to the next. A larger one is flushed, so
   * that what an open needs does not depend on the settings of the one before.
   */
  public static final long MAX_CARRIED_BYTES = 4 << 20;

  private final BPlusTree entries = new BPlusTree();
  private final GrowingDeletions rangeDeletions = new GrowingDeletions();
  private final long capacityBytes;
  private final long expectedBytes;
  private final LongAdder wastedSteps = new LongAdder();
  private volatile long[] filter = EMPTY_FILTER;
  private long filterIsFullAt;

  // A reader first reads the store's sequence number, which the writer sets after these fields.
  private long lastSequence;
  private long bytes;
  private long tombstoneBytes;
  private long keyBytes;
  private long longestKey;
  private long values;
  private long entryCount;
  private long deletions;
  private long expiringBytes;
  private long earliestExpiry = Entry.NEVER;
  private long latestExpiry = Long.MIN_VALUE;

  /** The filter grows with the entries up to {@code capacityBytes}. More may still be added. */
  public Memtable(long capacityBytes) {
    this(capacityBytes, 0);
  }

  private Memtable(long capacityBytes, long expectedBytes) {
    this.capacityBytes = capacityBytes;
    this.expectedBytes = expectedBytes;
  }

  /**
   * Returns an empty memtable that expects as much as this one got, so its filter need not grow.
   */
  public Memtable successor() {
    return new Memtable(capacityBytes, bytes);
  }

  /** Where some keys belong in one memtable. */
  public static final class Places {
    private final Memtable memtable;
    private final BPlusTree.Slot[] slots;

    private Places(Memtable memtable, BPlusTree.Slot[] slots) {
      this.memtable = memtable;
      this.slots = slots;
    }
  }

  /** Does the slow half of adding these writes, which waits for memory and needs no lock. */
  public Places placesOf(List<Mutation> writes) {
    return new Places(this, entries.slotsFor(writes));
  }

  /** Copies in an entry that is newer than all the others. For one thread at a time. */
  public void add(Entry entry) {
    add(entry, null, 0);
  }

  /** As above, for the key at an index of {@code places}. Another memtable's are ignored. */
  public void add(Entry entry, @Nullable Places places, int index) {
    if (entry.isRangeDeletion()) {
      RangeTombstone tombstone = entry.tombstone();
      int added = rangeDeletions.add(tombstone);
      bytes += added;
      tombstoneBytes += added;
      countKey(tombstone.start().length + tombstone.end().length);
      deletions += Math.max(1, entries.estimateCount(tombstone.start(), tombstone.end()));
    } else {
      addEntry(entry, places != null && places.memtable == this ? places.slots[index] : null);
    }
    lastSequence = entry.sequence();
  }

  private void addEntry(Entry entry, BPlusTree.@Nullable Slot slot) {
    if (bytes >= filterIsFullAt) {
      growFilter();
    }
    addKey(entry, filter);
    countKey(entry.keyLength());
    int added = entries.add(entry, slot);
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

  private void countKey(int length) {
    entryCount++;
    keyBytes += length;
    longestKey = Math.max(longestKey, length);
  }

  /** A reader may go on with the old filter, which has all the keys that the reader can see. */
  private void growFilter() {
    long wanted = Math.max(expectedBytes, FILTER_GROWTH * bytes);
    long words = Math.min(capacityBytes, wanted) / BYTES_PER_FILTER_WORD;
    long[] larger = new long[(int) Math.max(MIN_FILTER_WORDS, words)];
    EntryCursor all = cursor(KeyRange.all());
    for (Entry entry = all.next(); entry != null; entry = all.next()) {
      addKey(entry, larger);
    }
    filter = larger;
    filterIsFullAt =
        wanted >= capacityBytes ? Long.MAX_VALUE : (long) larger.length * BYTES_PER_FILTER_WORD;
  }

  private static void addKey(Entry entry, long[] words) {
    long hash = KeyHash.of(entry.array(), entry.keyStart(), entry.keyLength());
    words[KeyHash.scale(hash, words.length)] |= bitsOf(hash);
  }

  /** Returns false only if no entry has a key with this hash. */
  public boolean mayContain(long hash) {
    long[] words = filter;
    long bits = bitsOf(hash);
    return (words[KeyHash.scale(hash, words.length)] & bits) == bits;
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

  /** Returns a cursor from the near end of {@code range}. It may miss entries added later. */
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

  /** Returns the key that has about this share of the entries before it. For a frozen memtable. */
  public byte[] keyAt(double share) {
    return entries.keyAt(share);
  }

  @Override
  public @Nullable RangeTombstone covering(byte[] key, long sequence) {
    return hasRangeDeletions() ? rangeDeletions.covering(key, sequence) : null;
  }

  @Override
  public boolean hasRangeDeletions() {
    return rangeDeletions.hasRangeDeletions();
  }

  /** Returns the range deletions up to {@code sequence}, oldest first. */
  public List<RangeTombstone> tombstones(long sequence) {
    return rangeDeletions.upTo(sequence);
  }

  public boolean isEmpty() {
    return lastSequence == 0;
  }

  public long lastSequence() {
    return lastSequence;
  }

  /** Returns what the entries and their nodes take, which decides when the memtable is full. */
  public long bytes() {
    return bytes;
  }

  /** Returns all the heap that a flush would free, with the filter and unused ends of arrays. */
  public long heapBytes() {
    return isEmpty() ? 0 : entries.heapBytes() + tombstoneBytes + (long) filter.length * Long.BYTES;
  }

  public EntrySizes sizes() {
    return new EntrySizes(entryCount, bytes, keyBytes, longestKey);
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
