package io.bloomery.internal.base;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Sorted keys, laid out for a fast search. A run finds its table with one of these, and a table
 * finds its block. Immutable.
 *
 * <p>A search compares numbers, not byte arrays. The prefix that all the keys share is checked
 * once; the next 63 bits of each key, its head, sit in one flat array. Whole keys are compared only
 * where heads tie.
 *
 * <p>Each step of a binary search waits for the one before, and in a large array the last steps
 * wait for memory. So the binary search only picks a group of heads, from an array small enough to
 * stay in the processor's cache. Two steps, of three reads that wait together, finish it.
 *
 * <p>Text keys often differ early, in a region or a keyspace, and then agree for long. Where many
 * heads tie like that, those keys get a search of their own, which skips all that they share.
 */
public final class SortedKeys {
  private static final int GROUP = 16;

  /** Keys get their own search if they are at least so many, and this part of all. */
  private static final int MIN_TIED = 3;

  private static final int TIED_IS_ONE_IN = 32;

  /** Bounds the memory, since each depth has a head for each of its keys. */
  private static final int MAX_DEPTH = 3;

  private final KeyArray all;

  /** Where the keys of this search start among {@link #all}. */
  private final int offset;

  /** The searches among tied heads, in order. */
  private final SortedKeys[] ties;

  /**
   * Whether there are too many keys for the processor's cache, and most searches will read some.
   */
  private final boolean oftenTies;

  private final byte[] shared;
  private final int sharedLength;
  private final int size;

  /** Up to eight bytes of the shared prefix as a number, and the bits of it that they fill. */
  private final long sharedHead;

  private final long sharedMask;
  private final long firstHead;
  private final long lastHead;

  /** Padded to whole groups with the largest head. */
  private final long[] heads;

  /** The last head of each group. */
  private final long[] groupEnds;

  /** The answer for each slice of the heads' range in which no head lies, and 0 for the others. */
  private final int[] shortcuts;

  private final int sliceBits;

  /** Copies {@code keys}, which must be in order. A key may repeat. */
  public SortedKeys(List<byte[]> keys) {
    this(keys, 1);
  }

  /**
   * As above, and cuts the range into up to so many slices. With many more slices than keys, most
   * searches are one read.
   */
  public SortedKeys(List<byte[]> keys, int slices) {
    this(keys, slices, KeyArray.of(keys), 0, 1);
  }

  private SortedKeys(List<byte[]> keys, int slices, KeyArray all, int offset, int depth) {
    this.all = all;
    this.offset = offset;
    int count = keys.size();
    byte[] first = count == 0 ? Bytes.EMPTY : keys.get(0);
    sharedLength = count == 0 ? 0 : Bytes.sharedLength(first, keys.get(count - 1));
    shared = Arrays.copyOf(first, sharedLength);
    size = count;
    groupEnds = new long[Math.max(1, (count + GROUP - 1) / GROUP)];
    heads = new long[groupEnds.length * GROUP];
    Arrays.fill(heads, Long.MAX_VALUE);
    for (int i = 0; i < count; i++) {
      heads[i] = headOf(keys.get(i));
    }
    Arrays.setAll(groupEnds, group -> heads[group * GROUP + GROUP - 1]);
    sharedHead = Bytes.head(first, 0, sharedLength);
    sharedMask = sharedLength >= Long.BYTES ? -1 : ~(-1L >>> (Byte.SIZE * sharedLength));
    firstHead = heads[0];
    lastHead = heads[Math.max(0, count - 1)];
    sliceBits = Long.SIZE - Long.numberOfLeadingZeros((lastHead - firstHead) / slices);
    shortcuts = new int[(int) sliceOf(lastHead) + 1];
    for (int i = 1; i < count; i++) {
      for (int slice = (int) sliceOf(heads[i - 1]) + 1; slice < sliceOf(heads[i]); slice++) {
        shortcuts[slice] = i;
      }
    }
    List<SortedKeys> tied = new ArrayList<>();
    for (int from = 0, to = 0; from < count && depth < MAX_DEPTH; from = to) {
      while (to < count && heads[to] == heads[from]) {
        to++;
      }
      if (to - from >= Math.max(MIN_TIED, count / TIED_IS_ONE_IN)) {
        tied.add(new SortedKeys(keys.subList(from, to), 1, all, offset + from, depth + 1));
      }
    }
    oftenTies = count > GROUP * GROUP && Arrays.stream(heads).distinct().count() < count / 2;
    ties = tied.toArray(SortedKeys[]::new);
  }

  public int size() {
    return size;
  }

  public byte[] get(int index) {
    return all.get(index);
  }

  public long memoryBytes() {
    return all.memoryBytes() + searchBytes();
  }

  private long searchBytes() {
    return shared.length
        + (long) Integer.BYTES * shortcuts.length
        + (long) Long.BYTES * (heads.length + groupEnds.length)
        + Arrays.stream(ties).mapToLong(SortedKeys::searchBytes).sum();
  }

  /** Orders the key at {@code index} against {@code key}. */
  public int compare(int index, byte[] key) {
    return all.compare(index, key, 0);
  }

  /** Returns the index of the first key that is not before {@code key}, or the size if none is. */
  public int firstAtOrAfter(byte[] key) {
    if (!hasShared(key)) {
      return compareWithShared(key) < 0 ? 0 : size;
    }
    long head = headOf(key);
    long slice = sliceOf(head);
    if (slice >= 0 && slice < shortcuts.length && shortcuts[(int) slice] > 0) {
      return shortcuts[(int) slice];
    }
    int index = firstHeadAtOrAfter(head);
    return index < size && heads[index] == head ? breakTie(index, head, key) : index;
  }

  /** Returns the index of the first key that is after {@code key}, or the size if none is. */
  public int firstAfter(byte[] key) {
    int index = firstAtOrAfter(key);
    while (index < size && heads[index] == headOf(key) && compare(index, key) == 0) {
      index++;
    }
    return index;
  }

  /** Returns whether {@code key} is neither before the first key nor after the last. */
  public boolean surrounds(byte[] key) {
    if (hasShared(key)) {
      long head = headOf(key);
      if (firstHead < head && head < lastHead) {
        return true;
      }
    }
    return size > 0 && compare(0, key) <= 0 && compare(size - 1, key) >= 0;
  }

  private long sliceOf(long head) {
    return (head - firstHead) >> sliceBits;
  }

  private boolean hasShared(byte[] key) {
    if (sharedLength > Long.BYTES || key.length < Long.BYTES) {
      return compareWithShared(key) == 0;
    }
    return ((Bytes.head(key, 0, Long.BYTES) ^ sharedHead) & sharedMask) == 0;
  }

  private int compareWithShared(byte[] key) {
    return Bytes.compare(key, 0, Math.min(key.length, sharedLength), shared, 0, sharedLength);
  }

  /** Dropping a bit makes heads positive, so that the difference of two cannot overflow. */
  private long headOf(byte[] key) {
    return Bytes.head(key, sharedLength, key.length) >>> 1;
  }

  /** No step branches on the data, which the processor could only guess. */
  private int firstHeadAtOrAfter(long head) {
    int group = 0;
    for (int count = groupEnds.length; count > 1; ) {
      int half = count >>> 1;
      group += half & allOnesIfLess(groupEnds[group + half - 1], head);
      count -= half;
    }
    int quarter = group * GROUP;
    if (oftenTies) {
      all.prefetch(offset + quarter);
    }
    quarter += 4 * countBefore(head, quarter + 3, 4);
    int index = quarter + countBefore(head, quarter, 1);
    return index - allOnesIfLess(heads[index], head);
  }

  /** Counts how many of three heads, {@code step} apart, are less than {@code head}. */
  private int countBefore(long head, int first, int step) {
    return -allOnesIfLess(heads[first], head)
        - allOnesIfLess(heads[first + step], head)
        - allOnesIfLess(heads[first + 2 * step], head);
  }

  private static int allOnesIfLess(long a, long b) {
    return (int) ((a - b) >> 63);
  }

  private int breakTie(int firstTied, long head, byte[] key) {
    for (SortedKeys tied : ties) {
      if (tied.offset == offset + firstTied) {
        return firstTied + tied.firstAtOrAfter(key);
      }
    }
    int low = firstTied;
    int high = low + 1;
    while (high < size && heads[high] == head) {
      high = Math.min(size, low + 2 * (high - low)); // Most ties are short, so look nearby first.
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (heads[middle] == head && all.compare(offset + middle, key, sharedLength) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
