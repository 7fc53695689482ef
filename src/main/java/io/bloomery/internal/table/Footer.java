package io.bloomery.internal.table;

import static io.bloomery.internal.base.MalformedException.require;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bloomery.error.NewerFormatException;
import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import java.nio.file.Path;

/**
 * The last bytes of a table.
 *
 * @param dataEnd where the data blocks end, and the parts that the directory names begin
 * @param identity random, so that no other table can pass for this one
 * @param features one bit for each feature that a reader must know; none is defined
 */
public record Footer(long dataEnd, long directoryOffset, long identity, long features) {
  public static final int BYTES = 48;
  public static final int VERSION = 3;

  private static final long MAGIC = Bytes.getLong("BLOOMSST".getBytes(US_ASCII), 0);
  private static final int VERSION_AT = 32;
  private static final int CHECKSUM_AT = 36;
  private static final int MAGIC_AT = 40;

  void writeTo(ByteWriter out) {
    int start = out.size();
    out.writeLong(dataEnd);
    out.writeLong(directoryOffset);
    out.writeLong(identity);
    out.writeLong(features);
    out.writeInt(VERSION);
    out.writeInt(Bytes.checksum(out.array(), start, out.size()));
    out.writeLong(MAGIC);
  }

  /** Checks the fields that every version has, and returns a version that can be read. */
  static int versionOf(byte[] bytes, Path file) {
    require(Bytes.getLong(bytes, MAGIC_AT) == MAGIC, "the file does not end with a table's footer");
    require(
        Bytes.getInt(bytes, CHECKSUM_AT) == Bytes.checksum(bytes, 0, CHECKSUM_AT),
        "the footer fails its checksum");
    int version = Bytes.getInt(bytes, VERSION_AT);
    require(version > 0, "the format version is not positive");
    if (version > VERSION) {
      throw new NewerFormatException(
          file
              + " has table format version "
              + version
              + ", and this Bloomery reads only up to version "
              + VERSION);
    }
    return version;
  }

  static Footer parse(byte[] bytes, long offset, Path file) {
    ByteReader in = new ByteReader(bytes, 0, BYTES);
    Footer footer = new Footer(in.readLong(), in.readLong(), in.readLong(), in.readLong());
    if (footer.features != 0) {
      throw new NewerFormatException(
          "%s needs table features 0x%x, which this Bloomery does not have"
              .formatted(file, footer.features));
    }
    require(
        0 <= footer.dataEnd
            && footer.dataEnd < footer.directoryOffset
            && footer.directoryOffset < offset,
        "the footer's offsets are out of order");
    return footer;
  }
}
