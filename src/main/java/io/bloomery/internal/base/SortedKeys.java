package io.bloomery.internal.base;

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
 * <p>The first key of a group is kept whole, and the others without what they share with it.
 */
public final class SortedKeys {
  private static final int GROUP = 16;

  private final byte[] bytes;
  private final int[] starts;

  /** For each key, how many bytes of its group's first key come before its own. */
  private final char[] borrowed;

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
    int count = keys.size();
    byte[] first = count == 0 ? Bytes.EMPTY : keys.get(0);
    sharedLength = count == 0 ? 0 : Bytes.sharedLength(first, keys.get(count - 1));
    borrowed = new char[count];
    starts = new int[count + 1];
    size = count;
    groupEnds = new long[Math.max(1, (count + GROUP - 1) / GROUP)];
    heads = new long[groupEnds.length * GROUP];
    Arrays.fill(heads, Long.MAX_VALUE);
    for (int i = 0; i < count; i++) {
      if (i != firstOfGroup(i)) {
        borrowed[i] =
            (char)
                Math.min(
                    Character.MAX_VALUE,
                    Bytes.sharedLength(keys.get(firstOfGroup(i)), keys.get(i)));
      }
      starts[i + 1] = Math.addExact(starts[i], keys.get(i).length - borrowed[i]);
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
    bytes = new byte[starts[count]];
    for (int i = 0; i < count; i++) {
      System.arraycopy(keys.get(i), borrowed[i], bytes, starts[i], starts[i + 1] - starts[i]);
    }
  }

  private static int firstOfGroup(int index) {
    return index - index % GROUP;
  }

  public int size() {
    return size;
  }

  public byte[] get(int index) {
    int own = starts[index + 1] - starts[index];
    byte[] key = new byte[borrowed[index] + own];
    System.arraycopy(bytes, starts[firstOfGroup(index)], key, 0, borrowed[index]);
    System.arraycopy(bytes, starts[index], key, borrowed[index], own);
    return key;
  }

  public long memoryBytes() {
    return bytes.length
        + (long) (Integer.BYTES + Character.BYTES) * starts.length
        + (long) Integer.BYTES * shortcuts.length
        + (long) Long.BYTES * (heads.length + groupEnds.length);
  }

  /** Orders the key at {@code index} against {@code key}. */
  public int compare(int index, byte[] key) {
    int lead = borrowed[index];
    int first = starts[firstOfGroup(index)];
    int order = Bytes.compare(bytes, first, first + lead, key, 0, Math.min(lead, key.length));
    return order != 0
        ? order
        : Bytes.compare(bytes, starts[index], starts[index + 1], key, lead, key.length);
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
    return Bytes.compare(key, 0, Math.min(key.length, sharedLength), bytes, 0, sharedLength);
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
    int low = firstTied;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (heads[middle] == head && compare(middle, key) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
