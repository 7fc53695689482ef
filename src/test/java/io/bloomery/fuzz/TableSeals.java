package io.bloomery.fuzz;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.table.Footer;
import io.bloomery.internal.table.TableLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * Takes the checksums out of a table of any format, and puts them back after a mutation.
 *
 * <p>In an input, a mark stands in place of each block's checksum. The offsets of the footer and
 * the bytes of the directory are XORed with those that the marks imply. So a block may grow or
 * shrink and still be found, the footer and the directory can still lie, and a filter's columns are
 * sealed like any other blocks.
 */
final class TableSeals {
  private static final int MARK = 0xA55EA1ED;
  private static final int TRAILER_BYTES = 5;
  private static final int VERSION_AT = 32;
  private static final int FOOTER_CHECKSUM_AT = 36;

  private static final int INDEX = 2;
  private static final int FILTER = 3;
  private static final int PROPERTIES = 4;
  private static final int RANGE_DELETIONS = 5;
  private static final int DIRECTORY = 6;

  private record Block(int start, int end, int type) {
    int checksumAt() {
      return end - Integer.BYTES;
    }
  }

  private TableSeals() {}

  static byte[] unseal(byte[] file) {
    byte[] input = file.clone();
    CRC32C checksum = new CRC32C();
    for (int start = 0, at = 0; at + Integer.BYTES < file.length - Footer.BYTES; at++) {
      checksum.update(file[at]);
      if (Bytes.getInt(file, at + 1) == ((int) checksum.getValue() ^ start)) {
        Bytes.setInt(input, at + 1, MARK);
        checksum.reset();
        at += Integer.BYTES;
        start = at + 1;
      }
    }
    return toggleLayout(input);
  }

  static byte[] seal(byte[] input) {
    if (input.length < Footer.BYTES) {
      return input.clone();
    }
    byte[] file = toggleLayout(input);
    for (Block block : markedIn(file)) {
      int at = block.checksumAt();
      Bytes.setInt(file, at, Bytes.checksum(file, block.start, at) ^ block.start);
    }
    int footer = file.length - Footer.BYTES;
    int at = footer + FOOTER_CHECKSUM_AT;
    Bytes.setInt(file, at, Bytes.checksum(file, footer, at));
    return file;
  }

  private static List<Block> markedIn(byte[] table) {
    List<Block> blocks = new ArrayList<>();
    for (int start = 0, at = 1; at + Integer.BYTES <= table.length - Footer.BYTES; at++) {
      if (Bytes.getInt(table, at) == MARK) {
        blocks.add(new Block(start, at + Integer.BYTES, table[at - 1]));
        at += Integer.BYTES;
        start = at;
      }
    }
    return blocks;
  }

  /** Returns a copy in which all that says where the parts lie is XORed with the truth. */
  private static byte[] toggleLayout(byte[] marked) {
    List<Block> parts =
        markedIn(marked).stream()
            .dropWhile(block -> block.type != INDEX && block.type != RANGE_DELETIONS)
            .toList();
    byte[] table = marked.clone();
    if (parts.size() < 3) {
      return table;
    }
    Block last = parts.get(parts.size() - 1);
    if (Bytes.getInt(table, table.length - Footer.BYTES + VERSION_AT) == 1) {
      // The index is followed by the filter's head and its columns, and the properties come last.
      toggleOffsets(table, List.of(parts.get(0), parts.get(1), parts.get(2), last));
      return table;
    }
    toggleOffsets(table, List.of(parts.get(0), last));
    return last.type == DIRECTORY
        ? toggleContents(table, last, directoryOf(parts.subList(0, parts.size() - 1)))
        : table;
  }

  private static void toggleOffsets(byte[] table, List<Block> blocks) {
    int at = table.length - Footer.BYTES;
    for (Block block : blocks) {
      Bytes.setLong(table, at, Bytes.getLong(table, at) ^ block.start);
      at += Long.BYTES;
    }
  }

  private static byte[] directoryOf(List<Block> parts) {
    Map<String, Integer> sizes = new LinkedHashMap<>();
    for (Block block : parts) {
      String name =
          switch (block.type) {
            case RANGE_DELETIONS -> TableLayout.RANGE_DELETIONS;
            case INDEX -> TableLayout.INDEX;
            case FILTER ->
                sizes.containsKey(TableLayout.FILTER)
                    ? TableLayout.FILTER_COLUMNS
                    : TableLayout.FILTER;
            case PROPERTIES -> TableLayout.PROPERTIES;
            default -> "unknown";
          };
      sizes.merge(name, block.end - block.start, Integer::sum);
    }
    ByteWriter directory = new ByteWriter(128);
    sizes.forEach(
        (name, size) -> {
          directory.writeSized(name.getBytes(US_ASCII));
          directory.writeVarint(size);
        });
    return Arrays.copyOf(directory.array(), directory.size());
  }

  /** The block takes the length of {@code bits}, unless it has more than zeros beyond that. */
  private static byte[] toggleContents(byte[] table, Block block, byte[] bits) {
    int trailer = block.end - TRAILER_BYTES;
    int end = trailer;
    while (end > block.start && table[end - 1] == 0) {
      end--;
    }
    byte[] contents = Arrays.copyOf(bits, Math.max(bits.length, end - block.start));
    for (int at = block.start; at < end; at++) {
      contents[at - block.start] ^= table[at];
    }
    return ByteBuffer.allocate(block.start + contents.length + table.length - trailer)
        .put(table, 0, block.start)
        .put(contents)
        .put(table, trailer, table.length - trailer)
        .array();
  }
}
