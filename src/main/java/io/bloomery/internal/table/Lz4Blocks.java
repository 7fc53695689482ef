package io.bloomery.internal.table;

import static io.bloomery.internal.base.MalformedException.require;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.entry.Limits;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;

/** The contents of a data block in LZ4's block format, after their original length. */
public final class Lz4Blocks {
  /** Plain Java with bounds checks: damaged input cannot harm the JVM. */
  private static final LZ4Factory LZ4 = LZ4Factory.safeInstance();

  /** One byte of LZ4 stands for at most this many. */
  private static final long MAX_EXPANSION = 255;

  private static final int MAX_CONTENTS_BYTES =
      Limits.MAX_KEY_BYTES + Limits.MAX_VALUE_BYTES + TableOutput.PAGE_BYTES;

  private Lz4Blocks() {}

  /** Compresses what follows {@code start} in {@code out}, if that saves an eighth or more. */
  public static boolean compressInPlace(ByteWriter out, int start) {
    int length = out.size() - start;
    LZ4Compressor compressor = LZ4.fastCompressor();
    byte[] packed = new byte[compressor.maxCompressedLength(length)];
    int packedLength = compressor.compress(out.array(), start, length, packed, 0);
    if (Integer.BYTES + packedLength > length - length / 8) {
      return false;
    }
    out.truncate(start);
    out.writeInt(length);
    out.write(packed, 0, packedLength);
    return true;
  }

  /** Returns the block as it was before compression, with blank room for a trailer. */
  static byte[] decompress(byte[] stored, int size) {
    ByteReader in = new ByteReader(stored, 0, size - BlockType.TRAILER_BYTES);
    int length = in.readInt();
    require(
        length > 0 && length <= Math.min(MAX_CONTENTS_BYTES, MAX_EXPANSION * in.remaining()),
        "a compressed block claims an impossible length");
    byte[] block = new byte[length + BlockType.TRAILER_BYTES];
    try {
      int unpacked =
          LZ4.safeDecompressor()
              .decompress(stored, in.position(), in.remaining(), block, 0, length);
      require(unpacked == length, "a compressed block is shorter than it claims");
    } catch (LZ4Exception | IndexOutOfBoundsException e) {
      throw new MalformedException("a compressed block is not valid LZ4");
    }
    return block;
  }
}
