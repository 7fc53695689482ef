package io.bloomery.internal.table;

import static io.bloomery.internal.base.MalformedException.require;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.filter.FilterBlock;
import io.bloomery.internal.filter.PrefixRule;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Reads the parts in which a table of format 1 differs; {@code docs/old-formats.md} specifies them.
 * Its data blocks need no code here: they are blocks in which every key is whole.
 */
final class Format1 {
  static final int VERSION = 1;

  private Format1() {}

  /** The footer has four offsets, and there is no directory. */
  static TableLayout layout(byte[] footer, long footerOffset) {
    ByteReader in = new ByteReader(footer, 0, Footer.BYTES);
    long index = in.readLong();
    long filter = in.readLong();
    long columns = in.readLong();
    long properties = in.readLong();
    require(
        0 < index
            && index < filter
            && filter < columns
            && columns <= properties
            && properties < footerOffset,
        "the footer's offsets are out of order");
    Map<String, TableLayout.Part> parts = new LinkedHashMap<>();
    parts.put(TableLayout.INDEX, new TableLayout.Part(index, filter));
    parts.put(TableLayout.FILTER, new TableLayout.Part(filter, columns));
    parts.put(TableLayout.FILTER_COLUMNS, new TableLayout.Part(columns, properties));
    parts.put(TableLayout.PROPERTIES, new TableLayout.Part(properties, footerOffset));
    return new TableLayout(VERSION, 0, index, parts);
  }

  static TableIndex.Line indexLine(ByteReader in) {
    return new TableIndex.Line(
        in.readVarint(Integer.MAX_VALUE), in.readSized(Limits.MAX_KEY_BYTES), null);
  }

  static FilterBlock filter(ByteReader in) {
    return FilterBlock.readFrom(
        in, rule -> PrefixRule.ofLength(rule.readVarint(Integer.MAX_VALUE)));
  }

  static TableProperties properties(ByteReader in) {
    return new TableProperties(
            in.readVarint(),
            in.readVarint(),
            in.readVarint(),
            in.readVarint(),
            in.readVarint(),
            in.readVarint(),
            in.readLong(),
            in.readLong(),
            in.readSized(Limits.MAX_KEY_BYTES),
            in.readSized(Limits.MAX_KEY_BYTES),
            0,
            0)
        .checked();
  }
}
