package io.bloomery.kafka.internal.keys;

import io.bloomery.options.KeyRange;
import java.nio.ByteBuffer;

/**
 * The keys of a second copy of a store's rows, which is sorted by time. Emit-on-close asks for the
 * windows of all keys that closed in a short while, and here those lie together.
 */
public final class TimeOrder {
  private TimeOrder() {}

  /**
   * Returns the tag and then the parts of the key, in the order by which Kafka emits them: a
   * window's start, key and number, or a session's end, start and key.
   */
  public static byte[] encode(TimedKey key, StoreKind kind) {
    byte[] bytes = key.bytes();
    int times = timeBytes(kind);
    int rest = key.keyLength() + times;
    return ByteBuffer.allocate(Keys.TAG_BYTES + bytes.length)
        .put(Keys.TIME_ORDER)
        .put(bytes, key.keyLength(), times)
        .put(bytes, 0, key.keyLength())
        .put(bytes, rest, bytes.length - rest)
        .array();
  }

  public static TimedKey decode(byte[] stored, StoreKind kind) {
    int length = stored.length - Keys.TAG_BYTES;
    int times = timeBytes(kind);
    int keyLength = length - Long.BYTES - kind.tailBytes();
    int rest = Keys.TAG_BYTES + times + keyLength;
    return new TimedKey(
        ByteBuffer.allocate(length)
            .put(stored, Keys.TAG_BYTES + times, keyLength)
            .put(stored, Keys.TAG_BYTES, times)
            .put(stored, rest, stored.length - rest)
            .array(),
        kind.tailBytes());
  }

  private static int timeBytes(StoreKind kind) {
    return kind == StoreKind.SESSIONS ? 2 * Long.BYTES : Long.BYTES;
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
