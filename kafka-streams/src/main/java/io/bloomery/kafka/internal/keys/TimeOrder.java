package io.bloomery.kafka.internal.keys;

import io.bloomery.options.KeyRange;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The keys of a second copy of a store's rows, which is sorted by time. Emit-on-close asks for the
 * windows of all keys that closed in a short while, and here those lie together.
 */
public final class TimeOrder {
  private TimeOrder() {}

  /** Returns the tag, the time and the tail, and then the whole key. */
  public static byte[] encode(TimedKey key) {
    byte[] bytes = key.bytes();
    int suffix = bytes.length - key.keyLength();
    return ByteBuffer.allocate(Keys.TAG_BYTES + suffix + bytes.length)
        .put(Keys.TIME_ORDER)
        .put(bytes, key.keyLength(), suffix)
        .put(bytes)
        .array();
  }

  public static TimedKey decode(byte[] stored, int tailBytes) {
    int start = Keys.TAG_BYTES + Long.BYTES + tailBytes;
    return new TimedKey(Arrays.copyOfRange(stored, start, stored.length), tailBytes);
  }

  /** Returns whether a stored key is of this copy. */
  public static boolean holds(byte[] stored) {
    return stored[0] == Keys.TIME_ORDER;
  }

  /** Both times are included, and {@code from} is neither negative nor after {@code to}. */
  public static KeyRange between(long from, long to) {
    return KeyRange.between(start(from), start(to + 1));
  }

  public static KeyRange before(long time) {
    return KeyRange.between(start(0), start(time));
  }

  private static byte[] start(long time) {
    return ByteBuffer.allocate(Keys.TAG_BYTES + Long.BYTES)
        .put(Keys.TIME_ORDER)
        .putLong(time)
        .array();
  }
}
