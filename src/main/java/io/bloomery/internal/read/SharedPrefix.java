package io.bloomery.internal.read;

import io.bloomery.internal.bytes.Bytes;
import io.bloomery.options.KeyRange;
import java.util.Arrays;

/** Finds the start that all keys of a range must have, so that a scan can ask prefix filters. */
final class SharedPrefix {
  private SharedPrefix() {}

  /**
   * Keys share what the two bounds share. If the upper bound then ends, one above the lower, it is
   * itself the first key with that byte, so they share the lower one's too. With that, or with no
   * upper bound, they also share any FF bytes that follow, since no byte is larger.
   */
  static byte[] of(KeyRange range) {
    byte[] lower = range.lowerBound();
    byte[] upper = range.upperBound();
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
}
