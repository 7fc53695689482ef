package io.bloomery.benchmarks.yardstick;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A data set: the rows numbered from 0 to {@code count - 1}. Any higher number gives a missing key.
 *
 * <p>A row's number is scrambled into a 64-bit id, from which its key and value follow. Scrambling
 * is one-to-one, so keys never repeat, and a key tells its row. Present and missing keys are spread
 * evenly over the same range, in no order.
 */
public record Rows(KeyShape shape, int count) {
  public static final int KEY_BYTES = 16;
  public static final int VALUE_BYTES = 100;

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final int VALUE_TAIL = VALUE_BYTES - Integer.BYTES;
  private static final long PREFIX = 0x74656e616e74303aL; // "tenant0:"
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  // The multipliers of MurmurHash3's finalizer, by Austin Appleby.
  private static final long FIRST = 0xff51afd7ed558ccdL;
  private static final long SECOND = 0xc4ceb9fe1a85ec53L;
  private static final long FIRST_INVERSE = inverse(FIRST);
  private static final long SECOND_INVERSE = inverse(SECOND);

  public Rows {
    if (count < 1) {
      throw new IllegalArgumentException("rows must be at least 1, but is " + count);
    }
  }

  /** Returns the bytes of all keys and values. */
  public long bytes() {
    return (long) count * (KEY_BYTES + VALUE_BYTES);
  }

  /** Writes the row's key into {@code key}, and returns that array. */
  public byte[] key(long row, byte[] key) {
    long id = id(row);
    boolean random = shape == KeyShape.RANDOM;
    LONG.set(key, 0, random ? id : PREFIX);
    LONG.set(key, Long.BYTES, random ? id * GOLDEN_RATIO : id);
    return key;
  }

  /** Writes the row's value into {@code value}, and returns that array. */
  public byte[] value(long row, byte[] value) {
    long id = id(row);
    for (int offset = 0; offset < VALUE_TAIL; offset += Long.BYTES) {
      LONG.set(value, offset, word(id, offset));
    }
    INT.set(value, VALUE_TAIL, (int) word(id, VALUE_TAIL));
    return value;
  }

  /** Returns the number of the row that has this key. */
  public long rowOf(byte[] key) {
    return row(idIn(key));
  }

  /** Returns a present row, chosen evenly at random by {@code draw}. */
  long pick(long draw) {
    return ((id(draw) >>> 32) * count) >>> 32;
  }

  /** Returns the id in a key. Keys sort as their ids do, unsigned. */
  long idIn(byte[] key) {
    return (long) LONG.get(key, shape == KeyShape.RANDOM ? 0 : Long.BYTES);
  }

  /** Returns whether every byte of the key is that of a present row. */
  boolean isKey(byte[] key) {
    long id = idIn(key);
    boolean otherHalfFits =
        shape == KeyShape.RANDOM
            ? (long) LONG.get(key, Long.BYTES) == id * GOLDEN_RATIO
            : (long) LONG.get(key, 0) == PREFIX;
    return key.length == KEY_BYTES && otherHalfFits && Long.compareUnsigned(row(id), count) < 0;
  }

  /** Returns whether every byte of the value is that of the row with this id. */
  static boolean isValue(long id, byte @Nullable [] value) {
    if (value == null || value.length != VALUE_BYTES) {
      return false;
    }
    long difference = (int) INT.get(value, VALUE_TAIL) ^ (int) word(id, VALUE_TAIL);
    for (int offset = 0; offset < VALUE_TAIL; offset += Long.BYTES) {
      difference |= (long) LONG.get(value, offset) ^ word(id, offset);
    }
    return difference == 0;
  }

  /** One multiplication a word, so that checking a whole value adds little to a timed call. */
  private static long word(long id, int offset) {
    return fold((id ^ (GOLDEN_RATIO * offset)) * FIRST);
  }

  /** Counts from 1, because 0 scrambles to 0. */
  static long id(long row) {
    return fold(fold(fold(row + 1) * FIRST) * SECOND);
  }

  static long row(long id) {
    return fold(fold(fold(id) * SECOND_INVERSE) * FIRST_INVERSE) - 1;
  }

  /** Its own inverse, since the shift is more than half a word. */
  private static long fold(long bits) {
    return bits ^ (bits >>> 33);
  }

  private static long inverse(long odd) {
    return BigInteger.valueOf(odd).modInverse(BigInteger.ONE.shiftLeft(Long.SIZE)).longValue();
  }
}
