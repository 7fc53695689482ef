package io.bloomery.internal.table;

import static io.bloomery.internal.base.MalformedException.require;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Where the parts of a table lie, by their names. A part with an unknown name is never read, so a
 * later writer may add some.
 *
 * @param identity 0 in format 1
 * @param parts in the order of the file
 */
public record TableLayout(int version, long identity, long dataEnd, Map<String, Part> parts) {
  public static final String RANGE_DELETIONS = "range-deletions";
  public static final String INDEX = "index";
  public static final String FILTER = "filter";
  public static final String FILTER_COLUMNS = "filter-columns";
  public static final String PROPERTIES = "properties";

  private static final int MAX_NAME_BYTES = 64;

  /** A stretch of the file: one block, or all the columns of a filter. */
  public record Part(long offset, long end) {
    public long size() {
      return end - offset;
    }
  }

  /** Appends the directory's line for one part. */
  static void writeLine(ByteWriter directory, String name, long size) {
    directory.writeSized(name.getBytes(US_ASCII));
    directory.writeVarint(size);
  }

  static TableLayout readFrom(ByteReader directory, int version, Footer footer) {
    Map<String, Part> parts = new LinkedHashMap<>();
    long offset = footer.dataEnd();
    while (directory.remaining() > 0) {
      String name = new String(directory.readSized(MAX_NAME_BYTES), ISO_8859_1);
      long size = directory.readVarint();
      require(size <= footer.directoryOffset() - offset, "a part runs into the directory");
      require(parts.put(name, new Part(offset, offset + size)) == null, "a part is named twice");
      offset += size;
    }
    require(offset == footer.directoryOffset(), "the directory does not cover the parts");
    require(
        parts.keySet().containsAll(List.of(INDEX, FILTER, PROPERTIES)),
        "the directory lacks a part");
    return new TableLayout(version, footer.identity(), footer.dataEnd(), parts);
  }

  /** Returns a part, which is empty if the table does not have it. */
  public Part part(String name) {
    return parts.getOrDefault(name, new Part(dataEnd, dataEnd));
  }
}
