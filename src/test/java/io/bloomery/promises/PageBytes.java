package io.bloomery.promises;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import net.jpountz.lz4.LZ4Factory;

/** The notation and the blocks of sstable-format.md, for {@link PageReader}. */
final class PageBytes {
  private final byte[] file;

  PageBytes(byte[] file) {
    this.file = file;
  }

  int size() {
    return file.length;
  }

  ByteBuffer slice(int offset, int length) {
    return ByteBuffer.wrap(file).slice(offset, length).order(ByteOrder.LITTLE_ENDIAN);
  }

  int typeOf(int offset, int size) {
    return file[offset + size - 5];
  }

  /** Returns the verified contents of a block. */
  ByteBuffer block(int offset, int size, int type) {
    assertThat(typeOf(offset, size)).isEqualTo(type);
    assertThat(slice(offset + size - 4, 4).getInt()).isEqualTo(crc(offset, size - 4) ^ offset);
    return slice(offset, size - 5);
  }

  /** Returns the contents of a block of type 1, decompressed. */
  ByteBuffer inflated(int offset, int size) {
    byte[] contents = new byte[block(offset, size, 1).getInt()];
    int length =
        LZ4Factory.safeInstance()
            .safeDecompressor()
            .decompress(file, offset + 4, size - 9, contents, 0);
    assertThat(length).isEqualTo(contents.length);
    return ByteBuffer.wrap(contents).order(ByteOrder.LITTLE_ENDIAN);
  }

  int crc(int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(file, offset, length);
    return (int) crc.getValue();
  }

  static long varint(ByteBuffer in) {
    byte first = in.get();
    return first >= 0 ? first : (first & 127) + 128 * varint(in);
  }

  static byte[] bytes(ByteBuffer in) {
    byte[] bytes = new byte[(int) varint(in)];
    in.get(bytes);
    return bytes;
  }

  /** Reads a shared length and a rest, and takes the shared bytes from {@code other}. */
  static byte[] keyAfter(byte[] other, ByteBuffer in) {
    int shared = (int) varint(in);
    assertThat(shared).isLessThanOrEqualTo(other.length);
    byte[] rest = bytes(in);
    byte[] key = Arrays.copyOf(other, shared + rest.length);
    System.arraycopy(rest, 0, key, shared, rest.length);
    return key;
  }

  /** Returns what reads the chained keys of {@code in}, one at each call. */
  static Supplier<byte[]> chain(ByteBuffer in) {
    return new Supplier<>() {
      private byte[] previous;
      private int number;

      @Override
      public byte[] get() {
        previous = keyAfter(number++ % 16 == 0 ? new byte[0] : previous, in);
        return previous;
      }
    };
  }

  static Map<Long, ByteBuffer> fields(ByteBuffer in) {
    Map<Long, ByteBuffer> fields = new HashMap<>();
    for (long tag = varint(in); tag != 0; tag = varint(in)) {
      fields.put(tag, ByteBuffer.wrap(bytes(in)).order(ByteOrder.LITTLE_ENDIAN));
    }
    return fields;
  }
}
