package io.bloomery.kafka.internal.keys;

import static java.util.Objects.requireNonNull;

import io.bloomery.Store;
import io.bloomery.options.KeyRange;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The first byte of a stored key is a tag, which says what the key is for. */
public final class Keys {
  public static final int TAG_BYTES = 1;

  private static final byte COMMIT_RECORD = 0;
  private static final byte ROW = 1;
  static final byte TIME_ORDER = 3;

  /** The first of the tags of segments, which also say how long a segment's number is. */
  static final byte SEGMENT = 0x10;

  private static final byte END_OF_DATA = 0x20;
  private static final byte UNDO = 0x21;

  private Keys() {}

  public static byte[] commitRecord() {
    return new byte[] {COMMIT_RECORD};
  }

  /** Returns the range of all that Kafka has put, in a store of any kind. */
  public static KeyRange data() {
    return KeyRange.between(new byte[] {ROW}, new byte[] {END_OF_DATA});
  }

  /** Returns the key of an entry of the undo log, whose entries are numbered from 0. */
  public static byte[] undo(long number) {
    return ByteBuffer.allocate(TAG_BYTES + Long.BYTES).put(UNDO).putLong(number).array();
  }

  public static boolean isRowTag(byte value) {
    return value == ROW;
  }

  public static byte[] row(Bytes key) {
    return row(requireNonNull(key, "key cannot be null").get());
  }

  public static byte[] row(byte[] key) {
    requireLength(key.length, Store.MAX_KEY_BYTES - TAG_BYTES);
    return ByteBuffer.allocate(TAG_BYTES + key.length).put(ROW).put(key).array();
  }

  static void requireLength(int length, int limit) {
    if (length > limit) {
      throw new IllegalArgumentException(
          "a key has " + length + " bytes, and the limit is " + limit);
    }
  }

  public static Bytes untagged(byte[] stored) {
    return Bytes.wrap(Arrays.copyOfRange(stored, TAG_BYTES, stored.length));
  }

  /** Returns the range of rows from one key to another. Both are included, and null is no bound. */
  public static KeyRange between(@Nullable Bytes from, @Nullable Bytes to) {
    return KeyRange.between(
        from == null ? new byte[] {ROW} : row(from),
        to == null ? new byte[] {ROW + 1} : after(row(to)));
  }

  static byte[] after(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }
}
