package io.bloomery.kafka.internal.keys;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A key with a time, in the bytes that Kafka's changelogs and caches use: the key, the time, and a
 * tail of a fixed length.
 *
 * <p>A window has its start as the time, and the number of a duplicate as the tail. A session has
 * its end and then its start. An old version has the time at which it was replaced, and no tail.
 */
public final class TimedKey {
  /** A stored key may be twice as long: see {@link Segment}. */
  private static final int MAX_KEY_BYTES = 32_000;

  private final byte[] bytes;
  private final int keyLength;

  public TimedKey(byte[] bytes, int tailBytes) {
    this.bytes = bytes;
    this.keyLength = bytes.length - Long.BYTES - tailBytes;
    if (keyLength < 0) {
      throw new IllegalArgumentException(
          "a key of " + bytes.length + " bytes is too short to hold a window");
    }
    Keys.requireLength(keyLength, MAX_KEY_BYTES);
  }

  /** Takes the lowest {@code tailBytes} of {@code tail}. */
  public static TimedKey of(Bytes key, long time, long tail, int tailBytes) {
    byte[] start = requireNonNull(key, "key cannot be null").get();
    ByteBuffer bytes =
        ByteBuffer.allocate(start.length + Long.BYTES + tailBytes).put(start).putLong(time);
    for (int left = tailBytes - 1; left >= 0; left--) {
      bytes.put((byte) (tail >>> (Byte.SIZE * left)));
    }
    return new TimedKey(bytes.array(), tailBytes);
  }

  byte[] bytes() {
    return bytes;
  }

  int keyLength() {
    return keyLength;
  }

  public Bytes key() {
    return Bytes.wrap(Arrays.copyOf(bytes, keyLength));
  }

  public long time() {
    return ByteBuffer.wrap(bytes).getLong(keyLength);
  }

  /** Returns a tail of eight bytes. */
  public long tail() {
    return ByteBuffer.wrap(bytes).getLong(keyLength + Long.BYTES);
  }

  /** Both bounds are included, and null is none. */
  public boolean isKeyBetween(@Nullable Bytes from, @Nullable Bytes to) {
    return (from == null || compareKeyTo(from.get()) >= 0)
        && (to == null || compareKeyTo(to.get()) <= 0);
  }

  private int compareKeyTo(byte[] other) {
    return Arrays.compareUnsigned(bytes, 0, keyLength, other, 0, other.length);
  }
}
