package io.bloomery.internal.table;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import java.util.zip.CRC32C;

/** What a block holds, and the five bytes that end it: its type, then its checksum. */
public enum BlockType {
  DATA(0),
  /** Only in formats 1 and 2. */
  LZ4_DATA(1),
  INDEX(2),
  FILTER(3),
  PROPERTIES(4),
  RANGE_DELETIONS(5),
  DIRECTORY(6),
  DICTIONARY(7);

  public static final int TRAILER_BYTES = 1 + Integer.BYTES;

  private final byte code;

  BlockType(int code) {
    this.code = (byte) code;
  }

  /**
   * Ends the block that begins at {@code start} in {@code out} and at {@code offset} in its file.
   */
  void appendTrailer(ByteWriter out, int start, long offset) {
    CRC32C checksum = new CRC32C();
    checksum.update(out.array(), start, out.size() - start);
    appendTrailer(out, checksum, offset);
  }

  /** Ends a block at {@code offset} whose contents have gone into {@code checksum}. */
  void appendTrailer(ByteWriter out, CRC32C checksum, long offset) {
    checksum.update(code);
    out.writeByte(code);
    out.writeInt(seal((int) checksum.getValue(), offset));
  }

  /** Returns whether a block, with its trailer, is of this type. */
  boolean isTypeOf(byte[] block, int size) {
    return block[size - TRAILER_BYTES] == code;
  }

  static boolean isIntact(byte[] block, int size, long offset) {
    int end = size - Integer.BYTES;
    return Bytes.getInt(block, end) == seal(Bytes.checksum(block, 0, end), offset);
  }

  /** Ties a checksum to a place, so that an intact block in the wrong place fails it. */
  static int seal(int checksum, long offset) {
    return checksum ^ (int) offset;
  }
}
