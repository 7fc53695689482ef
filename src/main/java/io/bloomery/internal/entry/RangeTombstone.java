package io.bloomery.internal.entry;

import io.bloomery.internal.base.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A range deletion, or a piece of one. It hides each older entry whose key is from {@code start} up
 * to, but without, {@code end}. It is never empty, and its arrays must not be changed.
 */
public sealed class RangeTombstone {
  private final byte[] start;
  private final byte[] end;
  private final long sequence;

  public RangeTombstone(byte[] start, byte[] end, long sequence) {
    this.start = start;
    this.end = end;
    this.sequence = sequence;
  }

  /**
   * A tombstone of a table. A get needs only its sequence number, and a bound may have 64 KiB, so a
   * bound is copied out only when it is asked for.
   */
  static final class Packed extends RangeTombstone {
    private final RangeDeletions owner;
    private final int number;

    Packed(RangeDeletions owner, int number, long sequence) {
      super(Bytes.EMPTY, Bytes.EMPTY, sequence);
      this.owner = owner;
      this.number = number;
    }

    @Override
    public byte[] start() {
      return owner.startKey(number);
    }

    @Override
    public byte[] end() {
      return owner.endKey(number);
    }
  }

  public byte[] start() {
    return start;
  }

  public byte[] end() {
    return end;
  }

  public final long sequence() {
    return sequence;
  }

  /**
   * Returns a key that no key before {@code end} comes after. A tombstone that ends at a key's
   * successor stops at that key. For any other, the last covered key would be as long as a key can
   * be, so the end stands in.
   */
  static byte[] largestKey(byte[] end) {
    return end[end.length - 1] == 0 ? Arrays.copyOf(end, end.length - 1) : end;
  }

  /** Returns whether this is newer than the entry of a key that it covers, if there is one. */
  public final boolean hides(@Nullable Entry entry) {
    return entry == null || entry.sequence() < sequence;
  }

  final RangeTombstone from(byte[] key) {
    return new RangeTombstone(key, end(), sequence);
  }

  final RangeTombstone until(byte[] key) {
    return new RangeTombstone(start(), key, sequence);
  }
}
