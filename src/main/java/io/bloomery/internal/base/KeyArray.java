package io.bloomery.internal.base;

import java.util.Arrays;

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
public final class KeyArray {
  private static final int GROUP = 16;
  private static final int SLOT_BYTES = Integer.BYTES + Short.BYTES;
  private static final int HEAD_BYTES = GROUP * SLOT_BYTES;
  private static final int PREFETCHED_BYTES = 5 * Prefetch.CACHE_LINE_BYTES;

  private final byte[] bytes;
  private final int[] groupStarts;
  private final int size;

  private KeyArray(byte[] bytes, int[] groupStarts, int size) {
    this.bytes = bytes;
    this.groupStarts = groupStarts;
    this.size = size;
  }

  /** Packs keys as they come. Keys that are out of order share less, and cannot be searched. */
  public static final class Builder {
    private final ByteWriter out = new ByteWriter(HEAD_BYTES);
    private int[] groupStarts = new int[1];
    private byte[] firstOfGroup = Bytes.EMPTY;
    private int size;

    /** The key must not change until the array is built. */
    public void add(byte[] key) {
      int group = size / GROUP;
      int borrowed = 0;
      if (size % GROUP == 0) {
        if (group == groupStarts.length) {
          groupStarts = Arrays.copyOf(groupStarts, 2 * group);
        }
        groupStarts[group] = out.skip(HEAD_BYTES);
        firstOfGroup = key;
      } else {
        borrowed = Math.min(Character.MAX_VALUE, Bytes.sharedLength(firstOfGroup, key));
      }
      out.write(key, borrowed, key.length);
      int slot = slotOf(groupStarts, size++);
      Bytes.setInt(out.array(), slot, out.size());
      Bytes.setShort(out.array(), slot + Integer.BYTES, borrowed);
    }

    public KeyArray build() {
      return new KeyArray(
          Arrays.copyOf(out.array(), out.size()),
          Arrays.copyOf(groupStarts, (size + GROUP - 1) / GROUP),
          size);
    }
  }

  static KeyArray of(Iterable<byte[]> keys) {
    Builder builder = new Builder();
    keys.forEach(builder::add);
    return builder.build();
  }

  private static int slotOf(int[] groupStarts, int index) {
    return groupStarts[index / GROUP] + index % GROUP * SLOT_BYTES;
  }

  private int firstKeyStart(int index) {
    return groupStarts[index / GROUP] + HEAD_BYTES;
  }

  private int start(int index) {
    return index % GROUP == 0 ? firstKeyStart(index) : end(index - 1);
  }

  private int end(int index) {
    return Bytes.getInt(bytes, slotOf(groupStarts, index));
  }

  private int borrowed(int index) {
    return Bytes.getUnsignedShort(bytes, slotOf(groupStarts, index) + Integer.BYTES);
  }

  public int size() {
    return size;
  }

  public byte[] get(int index) {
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
  public int compare(int index, byte[] key, int known) {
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

  public long memoryBytes() {
    return bytes.length + (long) Integer.BYTES * groupStarts.length;
  }
}
