package io.bloomery.benchmarks.writing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A kind of row. A key follows from the row's number, and tells it. A value follows from the number
 * and from how often the row has been overwritten, and does not compress.
 */
record RowKind(boolean isUrl, int valueBytes) {
  static final RowKind PLAIN = new RowKind(false, Rows.VALUE_BYTES);

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final Rows SCRAMBLED = new Rows(KeyShape.RANDOM, Integer.MAX_VALUE);
  private static final byte[] SITE = "https://www.example.org/catalog/".getBytes(US_ASCII);
  private static final byte[] SECTIONS =
      "garden/health/movies/office/outlet/sports/travel/videos/".getBytes(US_ASCII);
  private static final int SECTION_BYTES = 7;
  private static final byte[] DIGITS = "0123456789abcdef".getBytes(US_ASCII);
  private static final int ID_START = SITE.length + SECTION_BYTES;
  private static final int URL_BYTES = ID_START + 2 * Long.BYTES;
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  int keyBytes() {
    return isUrl ? URL_BYTES : Rows.KEY_BYTES;
  }

  /** Writes the row's key into {@code key}, and returns that array. */
  byte[] key(long row, byte[] key) {
    SCRAMBLED.key(row, key);
    if (isUrl) {
      long id = (long) LONG.get(key, 0);
      System.arraycopy(SITE, 0, key, 0, SITE.length);
      System.arraycopy(SECTIONS, (int) (id & 7) * SECTION_BYTES, key, SITE.length, SECTION_BYTES);
      for (int at = URL_BYTES - 1; at >= ID_START; at--, id >>>= 4) {
        key[at] = DIGITS[(int) id & 15];
      }
    }
    return key;
  }

  long rowOf(byte[] key) {
    byte[] plain = key;
    if (isUrl) {
      plain = new byte[Rows.KEY_BYTES];
      String digits = new String(key, ID_START, URL_BYTES - ID_START, US_ASCII);
      LONG.set(plain, 0, Long.parseUnsignedLong(digits, 16));
    }
    return SCRAMBLED.rowOf(plain);
  }

  /** Writes a version of the row's value into {@code value}, and returns that array. */
  byte[] value(long row, int version, byte[] value) {
    long seed = (row << Integer.SIZE) + ((long) version << Short.SIZE);
    for (int at = 0; at < valueBytes; at += Long.BYTES) {
      long word = (seed + at) * GOLDEN_RATIO;
      word = (word ^ (word >>> 32)) * GOLDEN_RATIO;
      LONG.set(value, Math.min(at, valueBytes - Long.BYTES), word);
    }
    return value;
  }
}
