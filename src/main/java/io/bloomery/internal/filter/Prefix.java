package io.bloomery.internal.filter;

import io.bloomery.internal.base.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The start that all keys of a scan have. Its tables nearly always share one {@link PrefixRule}, so
 * it is hashed once for them all. For one thread.
 */
public final class Prefix {
  private final byte[] bytes;
  private PrefixRule rule = PrefixRule.NONE;
  private int length;
  private long hash;

  public Prefix(byte[] bytes) {
    this.bytes = bytes;
  }

  /**
   * Returns the start that all keys of a range must have, for the prefix filters.
   *
   * <p>Keys share what the two bounds share. If the upper bound then ends, one above the lower, it
   * is itself the first key with that byte, so they share the lower one's too. With that, or with
   * no upper bound, they also share any FF bytes that follow, since no byte is larger.
   */
  public static byte[] sharedBy(byte[] lower, byte @Nullable [] upper) {
    int length = upper == null ? 0 : Bytes.sharedLength(lower, upper);
    boolean endsOneAbove =
        upper != null
            && length < lower.length
            && length == upper.length - 1
            && upper[length] == (byte) (lower[length] + 1);
    if (upper == null || endsOneAbove) {
      length += endsOneAbove ? 1 : 0;
      while (length < lower.length && lower[length] == (byte) 0xFF) {
        length++;
      }
    }
    return Arrays.copyOf(lower, length);
  }

  /** Returns how much of the prefix a filter with this rule holds, if a key has it. */
  public int lengthUnder(PrefixRule asked) {
    follow(asked);
    return length;
  }

  /** Returns the hash of that part. */
  public long hashUnder(PrefixRule asked) {
    follow(asked);
    return hash;
  }

  private void follow(PrefixRule asked) {
    if (!asked.equals(rule)) {
      rule = asked;
      length = asked.longestIn(bytes);
      hash = KeyHash.ofPrefix(bytes, 0, length);
    }
  }
}
