package io.bloomery.internal.entry;

import java.util.List;

/**
 * The sizes of some entries, from which the size of their table can be bounded.
 *
 * @param bytes what the entries take in a memtable
 * @param keyBytes the part of that which is keys, or the two ends of range tombstones
 */
public record EntrySizes(long count, long bytes, long keyBytes, long longestKey) {
  /**
   * What a memtable adds to a key and its value: the entry's own fields, and its share of the tree.
   */
  private static final int ENTRY_OVERHEAD = Limits.MAX_ENTRY_OVERHEAD + 40;

  private static final int TOMBSTONE_OVERHEAD = 256;

  public static EntrySizes of(List<Mutation> batch) {
    long bytes = 0;
    long keyBytes = 0;
    long longestKey = 0;
    for (int i = 0; i < batch.size(); i++) {
      Mutation mutation = batch.get(i);
      int keys = mutation.isDelete() ? mutation.size() : mutation.key().length;
      bytes += mutation.size() + (mutation.isRangeDeletion() ? TOMBSTONE_OVERHEAD : ENTRY_OVERHEAD);
      keyBytes += keys;
      longestKey = Math.max(longestKey, keys);
    }
    return new EntrySizes(batch.size(), bytes, keyBytes, longestKey);
  }
}
