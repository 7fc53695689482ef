package io.bloomery.internal.range;

import io.bloomery.internal.base.Bytes;
import java.util.Arrays;

/**
 * A guess at where a later field of some keys starts, such as the time after a user's id. After ids
 * of one length, that is a position. After others, it is the end of an anchor: bytes that nearly
 * all the keys have there, such as "/2026-".
 *
 * <p>Either way the bytes before the field decide. So a range whose bounds agree on those knows
 * where the field starts in all of its keys.
 *
 * @param anchor is looked for from {@code position} on. An empty one is found at once
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
record Field(int position, byte[] anchor) {
  /** After the end of every key. */
  static final int NOWHERE = Integer.MAX_VALUE;

  static final Field NONE = at(NOWHERE);

  private static final int OBJECT_BYTES = 48;

  static Field at(int position) {
    return new Field(position, Bytes.EMPTY);
  }

  boolean exists() {
    return position != NOWHERE;
  }

  /** Returns where the field starts in {@code key}, or {@link #NOWHERE}. */
  int startIn(byte[] key) {
    for (int at = position; at <= key.length - anchor.length; at++) {
      if (anchor.length == 0
          || (key[at] == anchor[0]
              && Arrays.equals(key, at, at + anchor.length, anchor, 0, anchor.length))) {
        return at + anchor.length;
      }
    }
    return NOWHERE;
  }

  long memoryBytes() {
    return (long) OBJECT_BYTES + anchor.length;
  }
}
