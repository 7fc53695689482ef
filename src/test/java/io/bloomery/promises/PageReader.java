package io.bloomery.promises;

import static io.bloomery.promises.PageBytes.bytes;
import static io.bloomery.promises.PageBytes.varint;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.compareUnsigned;
import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.Hashing;
import io.bloomery.rig.PlainLz4;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Reads a table as sstable-format.md and docs/old-formats.md say to, with none of the engine's
 * code.
 */
final class PageReader {
  /** A version of a key. The value is null for a deletion, of the key or of a range. */
  record Found(long sequence, Long expiry, String value) {}

  private record Part(int offset, int size) {}

  private record Outline(long tag, long expiry, long bodyLength) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record IndexLine(Part block, byte[] separator, Outline outline) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Span(byte[] start, byte[] end, long sequence) {}

  private final PageBytes file;
  private final Map<String, Part> parts = new HashMap<>();
  private final List<IndexLine> index = new ArrayList<>();
  private final List<Span> spans = new ArrayList<>();
  private byte[] smallest;
  private byte[] largest;
  final int version;
  final PageFilter filter;
  byte[] dictionary = new byte[0];
  long identity;
  int layers;
  int blocksRead;
  int blocksInflated;
  int outlinesChecked;
  int valuesUnpacked;

  PageReader(Path path) throws IOException {
    file = new PageBytes(Files.readAllBytes(path));
    int footerAt = file.size() - 48;
    ByteBuffer footer = file.slice(footerAt, 48);
    version = footer.getInt(32);
    assertThat(version).isBetween(1, 3);
    assertThat(footer.getInt(36)).isEqualTo(file.crc(footerAt, 36));
    assertThat(UTF_8.decode(footer.slice(40, 8)).toString()).isEqualTo("BLOOMSST");

    if (version == 1) {
      readOffsets(footer, footerAt);
    } else {
      readDirectory(footer, footerAt);
    }
    readRangeDeletions();
    readIndex();
    int columnsAt = parts.getOrDefault("filter-columns", new Part(0, 0)).offset;
    filter = new PageFilter(part("filter", 3), version, file, columnsAt);
    readProperties();
  }

  private void readOffsets(ByteBuffer footer, int footerAt) {
    List<String> names = List.of("index", "filter", "filter-columns", "properties");
    for (int i = 0; i < 4; i++) {
      int offset = (int) footer.getLong(8 * i);
      int end = i == 3 ? footerAt : (int) footer.getLong(8 * i + 8);
      parts.put(names.get(i), new Part(offset, end - offset));
    }
  }

  private void readDirectory(ByteBuffer footer, int footerAt) {
    int offset = (int) footer.getLong();
    int directoryAt = (int) footer.getLong();
    identity = footer.getLong();
    assertThat(footer.getLong()).as("features").isZero();
    ByteBuffer lines = file.block(directoryAt, footerAt - directoryAt, 6);
    while (lines.hasRemaining()) {
      String name = new String(bytes(lines), UTF_8);
      int size = (int) varint(lines);
      parts.put(name, new Part(offset, size));
      offset += size;
    }
    assertThat(offset).isEqualTo(directoryAt);
  }

  private ByteBuffer part(String name, int type) {
    return file.block(parts.get(name).offset, parts.get(name).size, type);
  }

  private void readRangeDeletions() {
    if (!parts.containsKey("range-deletions")) {
      return;
    }
    ByteBuffer in = part("range-deletions", 5);
    Supplier<byte[]> bounds = PageBytes.chain(in);
    for (; in.hasRemaining(); layers++) {
      for (long left = varint(in); left > 0; left--) {
        spans.add(new Span(bounds.get(), bounds.get(), varint(in)));
      }
    }
  }

  private void readIndex() {
    ByteBuffer in = part("index", 2);
    Supplier<byte[]> separators = version == 1 ? () -> bytes(in) : PageBytes.chain(in);
    int dataStart = version < 3 ? 0 : (int) varint(in);
    if (dataStart > 0) {
      ByteBuffer block = file.block(0, dataStart, 7);
      assertThat(UTF_8.decode(block.slice(0, 8)).toString()).isEqualTo("BLOOMDIC");
      dictionary = bytes(block.position(8));
    }
    for (int offset = dataStart; in.hasRemaining(); ) {
      int first = (int) varint(in);
      int size = version == 1 ? first : first / 2;
      byte[] separator = separators.get();
      boolean isLarge = version > 1 && first % 2 == 1;
      Outline outline = isLarge ? new Outline(varint(in), in.getLong(), varint(in)) : null;
      index.add(new IndexLine(new Part(offset, size), separator, outline));
      offset += size;
    }
  }

  private void readProperties() {
    ByteBuffer in = part("properties", 4);
    if (version == 1) {
      IntStream.range(0, 6).forEach(field -> varint(in));
      in.position(in.position() + 16);
      smallest = bytes(in);
      largest = bytes(in);
    } else {
      Map<Long, ByteBuffer> fields = PageBytes.fields(in);
      smallest = bytes(fields.get(9L));
      largest = bytes(fields.get(10L));
      assertThat(varint(fields.get(12L))).isEqualTo(spans.size());
    }
    assertThat(in.remaining()).isZero();
  }

  /** Returns the newest word on a key, or null. */
  Found find(String text) {
    return find(text, Long.MAX_VALUE);
  }

  /** As above, for a reader who sees the writes up to {@code sequence}. */
  Found find(String text, long sequence) {
    byte[] key = text.getBytes(UTF_8);
    if (compareUnsigned(key, smallest) < 0 || compareUnsigned(key, largest) > 0) {
      return null;
    }
    Found covered =
        spans.stream()
            .filter(
                span -> compareUnsigned(span.start, key) <= 0 && compareUnsigned(key, span.end) < 0)
            .filter(span -> span.sequence <= sequence)
            .findFirst()
            .map(span -> new Found(span.sequence, null, null))
            .orElse(null);
    long hash = Hashing.xxh3_64(0).hashBytesToLong(key);
    Found entry = filter.mayHold(hash) ? findEntry(key, hash, sequence) : null;
    return entry == null || (covered != null && covered.sequence > entry.sequence)
        ? covered
        : entry;
  }

  private Found findEntry(byte[] key, long hash, long sequence) {
    for (IndexLine line : index) {
      if (compareUnsigned(line.separator, key) < 0) {
        continue;
      }
      if (line.outline != null && !Arrays.equals(line.separator, key)) {
        return null;
      }
      ByteBuffer block = dataBlock(line.block);
      int count = block.getChar(0);
      for (int i = 0; i < count; i++) {
        if (block.get(2 + i) == (byte) hash && Arrays.equals(key, keyAt(block, i))) {
          Found found = body(block, key, line.outline);
          if (found.sequence <= sequence) {
            return found;
          }
        }
      }
      if (!Arrays.equals(key, keyAt(block, count - 1))) {
        return null;
      }
    }
    return null;
  }

  /** Leaves {@code block} at the entry's body. */
  private static byte[] keyAt(ByteBuffer block, int entry) {
    int offset = offsetOf(block, entry);
    if (offset < 32_768) {
      return bytes(block.position(offset));
    }
    int distance = Byte.toUnsignedInt(block.get(offset - 32_768));
    byte[] base = bytes(block.position(offsetOf(block, entry - distance)));
    return PageBytes.keyAfter(base, block.position(offset - 32_768 + 1));
  }

  private static int offsetOf(ByteBuffer block, int entry) {
    return block.getChar(2 + block.getChar(0) + 2 * entry);
  }

  private Found body(ByteBuffer in, byte[] key, Outline outline) {
    long tag = varint(in);
    long lengthAndFlag = tag % 4 == 3 ? varint(in) : 0;
    Long expiry = tag % 4 == 2 || lengthAndFlag % 2 == 1 ? in.getLong() : null;
    byte[] value = tag % 4 == 0 ? null : bytes(in);
    if (tag % 4 == 3) {
      value = unpack(value, (int) (lengthAndFlag / 2), key);
      tag -= expiry == null ? 2 : 1;
    }
    if (outline != null) {
      outlinesChecked++;
      long length =
          varintSize(tag) + (expiry == null ? 0 : 8) + varintSize(value.length) + value.length;
      assertThat(new Outline(tag, expiry == null ? Long.MAX_VALUE : expiry, length))
          .isEqualTo(outline);
    }
    return new Found(tag / 4, expiry, value == null ? null : new String(value, UTF_8));
  }

  private static long varintSize(long number) {
    return number < 128 ? 1 : 1 + varintSize(number / 128);
  }

  private byte[] unpack(byte[] packed, int length, byte[] key) {
    valuesUnpacked++;
    byte[] history =
        ByteBuffer.allocate(dictionary.length + key.length).put(dictionary).put(key).array();
    return PlainLz4.unpack(length > 16_384 ? new byte[0] : history, packed, length);
  }

  private ByteBuffer dataBlock(Part block) {
    blocksRead++;
    if (file.typeOf(block.offset, block.size) == 0) {
      return file.block(block.offset, block.size, 0);
    }
    blocksInflated++;
    return file.inflated(block.offset, block.size);
  }
}
