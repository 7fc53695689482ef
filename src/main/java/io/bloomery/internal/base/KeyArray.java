package io.bloomery.internal.base;

import java.util.Arrays;
import java.util.List;

/**
 * Sorted keys in one array, in groups. The first key of a group is kept whole, and the others
 * without what they share with it. Immutable.
 *
 * <pre>
 * for each key of the group, where it ends and how much it borrows | the keys' own bytes
 * </pre>
 *
 * <p>All that a comparison needs lies together, so it waits for memory only once.
 */
final class KeyArray {
  private static final int GROUP = 16;
  private static final int SLOT_BYTES = Integer.BYTES + Short.BYTES;
  private static final int HEAD_BYTES = GROUP * SLOT_BYTES;
  private static final int PREFETCHED_BYTES = 5 * Prefetch.CACHE_LINE_BYTES;

  private final byte[] bytes;
  private final int[] groupStarts;

  KeyArray(List<byte[]> keys) {
    groupStarts = new int[(keys.size() + GROUP - 1) / GROUP];
    ByteWriter out = new ByteWriter(HEAD_BYTES);
    for (int i = 0; i < keys.size(); i++) {
      byte[] key = keys.get(i);
      int borrowed = 0;
      if (i % GROUP == 0) {
        groupStarts[i / GROUP] = out.skip(HEAD_BYTES);
      } else {
        borrowed = Math.min(Character.MAX_VALUE, Bytes.sharedLength(keys.get(i - i % GROUP), key));
      }
      out.write(key, borrowed, key.length);
      Bytes.setInt(out.array(), slotOf(i), out.size());
      Bytes.setShort(out.array(), slotOf(i) + Integer.BYTES, borrowed);
    }
    bytes = Arrays.copyOf(out.array(), out.size());
  }

  private int slotOf(int index) {
    return groupStarts[index / GROUP] + index % GROUP * SLOT_BYTES;
  }

  private int firstKeyStart(int index) {
    return groupStarts[index / GROUP] + HEAD_BYTES;
  }

  private int start(int index) {
    return index % GROUP == 0 ? firstKeyStart(index) : end(index - 1);
  }

  private int end(int index) {
    return Bytes.getInt(bytes, slotOf(index));
  }

  private int borrowed(int index) {
    return Bytes.getUnsignedShort(bytes, slotOf(index) + Integer.BYTES);
  }

  byte[] get(int index) {
    int lead = borrowed(index);
    byte[] key = new byte[lead + end(index) - start(index)];
    System.arraycopy(bytes, firstKeyStart(index), key, 0, lead);
    System.arraycopy(bytes, start(index), key, lead, key.length - lead);
    return key;
  }

  /** Starts to fetch the group of the key at {@code index}. */
  void prefetch(int index) {
    int start = groupStarts[index / GROUP];
    long sum = 0;
    for (int at = 0; at < PREFETCHED_BYTES; at += Prefetch.CACHE_LINE_BYTES) {
      sum += bytes[Math.min(bytes.length - 1, start + at)];
    }
    Prefetch.keep(sum);
  }

  /** Orders the key at {@code index} against one that shares its first {@code known} bytes. */
  int compare(int index, byte[] key, int known) {
    int lead = borrowed(index);
    if (known < lead) {
      int first = firstKeyStart(index);
      int order =
          Bytes.compare(bytes, first + known, first + lead, key, known, Math.min(lead, key.length));
      if (order != 0) {
        return order;
      }
    }
    int from = Math.max(known, lead);
    return Bytes.compare(bytes, start(index) + from - lead, end(index), key, from, key.length);
  }

  long memoryBytes() {
    return bytes.length + (long) Integer.BYTES * groupStarts.length;
  }
}
