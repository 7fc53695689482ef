package io.bloomery.internal.entry;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A range deletion, or a piece of one. It hides each older entry whose key is from {@code start} up
 * to, but without, {@code end}. It is never empty, and its arrays must not be changed.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or printed whole.
public record RangeTombstone(byte[] start, byte[] end, long sequence) {
  /**
   * Returns a key that no covered key comes after. A tombstone that ends at a key's successor stops
   * at that key. For any other, the last covered key would be as long as a key can be, so the end
   * stands in.
   */
  public byte[] largestKey() {
    return end[end.length - 1] == 0 ? Arrays.copyOf(end, end.length - 1) : end;
  }

  /** Returns whether this is newer than the entry of a key that it covers, if there is one. */
  public boolean hides(@Nullable Entry entry) {
    return entry == null || entry.sequence() < sequence;
  }

  RangeTombstone from(byte[] key) {
    return new RangeTombstone(key, end, sequence);
  }

  RangeTombstone until(byte[] key) {
    return new RangeTombstone(start, key, sequence);
  }
}
