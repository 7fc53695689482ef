package io.bloomery.filter;

import static io.bloomery.internal.base.Checks.given;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bloomery.internal.base.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** The stored form of all three filters, as docs/filters.md specifies it. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here wraps a whole array.
final class StoredFilter {
  static final int MAX_HASHES = 255;

  private static final byte[] MAGIC = "BLMYFLTR".getBytes(US_ASCII);
  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 24;
  private static final int CHUNK_WORDS = 8192;

  /** A header's length is believed once one word in this many has arrived. */
  private static final int TRUST_RATIO = 16;

  enum Kind {
    BLOOM(1, "Bloom"),
    COUNTING(2, "counting Bloom"),
    CUCKOO(3, "cuckoo");

    private final int code;
    private final String label;

    Kind(int code, String label) {
      this.code = code;
      this.label = label;
    }
  }

  private final Kind kind;

  /** The number of hashes, or a cuckoo filter's fingerprint bits. */
  final int parameter;

  /** The number of bits, counters or slots. */
  final long cells;

  final long[] words;

  StoredFilter(Kind kind, int parameter, long cells, long[] words) {
    this.kind = kind;
    this.parameter = parameter;
    this.cells = cells;
    this.words = words;
  }

  void writeTo(OutputStream out) throws IOException {
    ByteBuffer header = littleEndian(new byte[HEADER_BYTES + Integer.BYTES]);
    header
        .put(MAGIC)
        .putShort((short) VERSION)
        .putShort((short) kind.code)
        .putInt(parameter)
        .putLong(cells);
    given(out, "out").write(header.putInt(Bytes.checksum(header.array(), 0, HEADER_BYTES)).array());
    CRC32C checksum = new CRC32C();
    for (int done = 0; done < words.length; done += CHUNK_WORDS) {
      // The checksum is of this copy, since other threads may be adding to a Bloom filter.
      int count = Math.min(CHUNK_WORDS, words.length - done);
      byte[] chunk = new byte[count * Long.BYTES];
      littleEndian(chunk).asLongBuffer().put(words, done, count);
      checksum.update(chunk);
      out.write(chunk);
    }
    out.write(littleEndian(new byte[Integer.BYTES]).putInt((int) checksum.getValue()).array());
  }

  static StoredFilter readFrom(InputStream in, Kind kind) throws IOException {
    ByteBuffer header = read(given(in, "in"), HEADER_BYTES + Integer.BYTES);
    require(
        Arrays.equals(header.array(), 0, MAGIC.length, MAGIC, 0, MAGIC.length),
        "does not start with BLMYFLTR");
    require(
        header.getInt(HEADER_BYTES) == Bytes.checksum(header.array(), 0, HEADER_BYTES),
        "is damaged: its header fails its checksum");
    int version = header.position(MAGIC.length).getChar();
    require(
        version == VERSION,
        "has format version " + version + ", and this release reads version " + VERSION);
    require(header.getChar() == kind.code, "is not a " + kind.label + " filter");
    int parameter = header.getInt();
    long cells = header.getLong();
    long bits = bitsOf(kind, parameter, cells);
    long[] words = readWords(in, PackedNumbers.wordsFor(bits));
    require(
        bits % Long.SIZE == 0 || words[words.length - 1] >>> bits == 0,
        "has bits set past its end");
    return new StoredFilter(kind, parameter, cells, words);
  }

  private static long bitsOf(Kind kind, int parameter, long cells) throws IOException {
    int width =
        switch (kind) {
          case BLOOM -> 1;
          case COUNTING -> CountingBloomFilter.COUNTER_BITS;
          case CUCKOO -> parameter;
        };
    boolean suitsKind =
        kind == Kind.CUCKOO
            ? parameter <= CuckooFilter.MAX_FINGERPRINT_BITS
                && cells % CuckooFilter.SLOTS_PER_BUCKET == 0
            : parameter <= MAX_HASHES;
    require(
        suitsKind && parameter > 0 && cells > 0 && cells <= KeyFilter.MAX_BITS / width,
        "has an impossible shape");
    return cells * width;
  }

  /**
   * The first chunks wait in a list, so a header alone cannot cause a large allocation. Then the
   * array is made once, at its full size: growing it would hold two copies of most of the filter.
   */
  private static long[] readWords(InputStream in, int total) throws IOException {
    CRC32C checksum = new CRC32C();
    List<LongBuffer> first = new ArrayList<>();
    for (int done = 0; done <= total / TRUST_RATIO; done += CHUNK_WORDS) {
      first.add(readChunk(in, total - done, checksum));
    }
    LongBuffer words = LongBuffer.allocate(total);
    first.forEach(words::put);
    first.clear();
    while (words.hasRemaining()) {
      words.put(readChunk(in, words.remaining(), checksum));
    }
    require(
        read(in, Integer.BYTES).getInt() == (int) checksum.getValue(),
        "is damaged: its cells fail their checksum");
    return words.array();
  }

  private static LongBuffer readChunk(InputStream in, int wordsLeft, CRC32C checksum)
      throws IOException {
    ByteBuffer chunk = read(in, Math.min(CHUNK_WORDS, wordsLeft) * Long.BYTES);
    checksum.update(chunk.array());
    return chunk.asLongBuffer();
  }

  private static ByteBuffer read(InputStream in, int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException("the stored filter is cut short");
    }
    return littleEndian(bytes);
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static void require(boolean holds, String problem) throws IOException {
    if (!holds) {
      throw new IOException("the stored filter " + problem);
    }
  }
}
