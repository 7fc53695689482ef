package io.bloomery.benchmarks.lived;

import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.SplittableRandom;

/**
 * A kind of row. A key and a value each follow from a number, and a key tells its number. Keys have
 * 16 bytes, and values do not compress.
 *
 * @param ascending whether keys sort as their numbers do, under one prefix, or are random
 */
record Data(boolean ascending, int valueBytes) {
  static final Data RANDOM = new Data(false, Rows.VALUE_BYTES);
  static final Data ASCENDING = new Data(true, Rows.VALUE_BYTES);
  static final Data LARGE = new Data(false, 1000);

  private static final Rows SCRAMBLED = new Rows(KeyShape.RANDOM, Integer.MAX_VALUE);
  private static final byte[] PREFIX = "ordered:".getBytes(StandardCharsets.US_ASCII);

  /** Returns what all ascending keys start with. */
  static byte[] prefix() {
    return PREFIX.clone();
  }

  /** Returns the bytes of the keys and values of so many rows. */
  long bytes(long rows) {
    return rows * (Rows.KEY_BYTES + valueBytes);
  }

  /** Writes the row's key into {@code key}, and returns that array. */
  byte[] key(long row, byte[] key) {
    return ascending
        ? ByteBuffer.wrap(key).put(PREFIX).putLong(row).array()
        : SCRAMBLED.key(row, key);
  }

  long rowOf(byte[] key) {
    return ascending ? ByteBuffer.wrap(key).getLong(PREFIX.length) : SCRAMBLED.rowOf(key);
  }

  /** Writes the value with this number into {@code value}, and returns that array. */
  byte[] value(long number, byte[] value) {
    new SplittableRandom(number).nextBytes(value);
    return value;
  }
}
