package io.bloomery.internal.table;

import static io.bloomery.internal.base.MalformedException.require;

import io.bloomery.error.CorruptionException;
import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.base.MalformedException;
import io.bloomery.internal.compression.Dictionary;
import io.bloomery.internal.compression.Lz4Decoder;
import io.bloomery.internal.disk.Disk;
import io.bloomery.internal.disk.ReadableFile;
import io.bloomery.internal.entry.Limits;
import io.bloomery.internal.entry.RangeDeletions;
import io.bloomery.internal.entry.Unpacker;
import io.bloomery.internal.filter.FilterBlock;
import io.bloomery.internal.filter.RibbonFilter;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads the parts of a table's file, each verified and each on its own, so that one damaged part
 * does not hide the others. Any damage is a {@link CorruptionException}. Safe for many threads.
 */
public final class TableFile implements AutoCloseable {
  private static final int SEARCH_BYTES = 8192;
  private static final int MAX_DECOMPRESSED_BYTES =
      Limits.MAX_KEY_BYTES + Limits.MAX_VALUE_BYTES + TableOutput.PAGE_BYTES;

  private final Path path;
  private final ReadableFile file;

  public TableFile(Disk disk, Path path) {
    this.path = path;
    this.file = disk.open(path);
  }

  public Path path() {
    return path;
  }

  public long size() {
    return file.size();
  }

  public TableLayout readLayout() {
    long offset = Math.max(0, size() - Footer.BYTES);
    try {
      require(size() >= Footer.BYTES, "the file is too short to be a table");
      byte[] bytes = file.read(offset, Footer.BYTES);
      int version = Footer.versionOf(bytes, path);
      if (version == Format1.VERSION) {
        return Format1.layout(bytes, offset);
      }
      Footer footer = Footer.parse(bytes, offset, path);
      return parse(
          BlockType.DIRECTORY,
          new TableLayout.Part(footer.directoryOffset(), offset),
          in -> TableLayout.readFrom(in, version, footer));
    } catch (MalformedException e) {
      throw e.at(path, offset);
    }
  }

  public TableIndex readIndex(TableLayout layout) {
    long end = layout.dataEnd();
    return parse(
        BlockType.INDEX,
        layout.part(TableLayout.INDEX),
        in ->
            isFormat1(layout)
                ? TableIndex.readFrom(in, 0, end, Format1::indexLine)
                : TableIndex.readFrom(
                    in, layout.version() == 2 ? 0 : in.readVarint(Integer.MAX_VALUE), end));
  }

  /** Reads the dictionary that lies before the first data block, if any does. */
  public Dictionary readDictionary(long dataStart) {
    try {
      return dataStart == 0
          ? Dictionary.NONE
          : parse(BlockType.DICTIONARY, new TableLayout.Part(0, dataStart), DictionaryBlock::read);
    } catch (CorruptionException e) {
      throw new CorruptionException(path, 0, Unpacker.DAMAGED_DICTIONARY);
    }
  }

  /** As above, for a reader that goes on without a damaged one. */
  public Unpacker readUnpacker(
      long dataStart, Function<MalformedException, RuntimeException> onDamage) {
    try {
      return new Unpacker(readDictionary(dataStart), onDamage);
    } catch (CorruptionException e) {
      Diagnostics.debug("only values that need no dictionary can be read", e);
      return new Unpacker(null, onDamage);
    }
  }

  public RangeDeletions readDeletions(TableLayout layout) {
    TableLayout.Part part = layout.part(TableLayout.RANGE_DELETIONS);
    return part.size() == 0 ? RangeDeletions.NONE : readDeletions(part);
  }

  public RangeDeletions readDeletions(TableLayout.Part part) {
    return parse(BlockType.RANGE_DELETIONS, part, DeletionBlock::read);
  }

  private static boolean isFormat1(TableLayout layout) {
    return layout.version() == Format1.VERSION;
  }

  /**
   * Reads the head of the filter block: all of a Bloom filter, and no column of a Ribbon filter.
   */
  public FilterBlock readFilter(TableLayout layout) {
    FilterBlock block =
        parse(
            BlockType.FILTER,
            layout.part(TableLayout.FILTER),
            isFormat1(layout) ? Format1::filter : FilterBlock::readFrom);
    TableLayout.Part columns = layout.part(TableLayout.FILTER_COLUMNS);
    long columnsBytes =
        block.filter() instanceof RibbonFilter ribbon
            ? RibbonFilter.STORED_COLUMNS * columnBytes(ribbon)
            : 0;
    if (columnsBytes != columns.size()) {
      throw new CorruptionException(
          path, columns.offset(), "the filter's columns do not fill their place");
    }
    return block;
  }

  /** Returns {@code ribbon} with so many words of its columns, and reads those that it lacks. */
  public RibbonFilter readColumns(TableLayout layout, RibbonFilter ribbon, long words) {
    long size = columnBytes(ribbon);
    return ribbon.withWords(
        words,
        column -> {
          long start = layout.part(TableLayout.FILTER_COLUMNS).offset() + column * size;
          return parse(
              BlockType.FILTER,
              new TableLayout.Part(start, start + size),
              in -> in.readLongs(ribbon.columnWords()));
        });
  }

  private static long columnBytes(RibbonFilter ribbon) {
    return (long) ribbon.columnWords() * Long.BYTES + BlockType.TRAILER_BYTES;
  }

  public TableProperties readProperties(TableLayout layout) {
    return parse(
        BlockType.PROPERTIES,
        layout.part(TableLayout.PROPERTIES),
        isFormat1(layout) ? Format1::properties : TableProperties::readFrom);
  }

  /** Returns a data block, decompressed if need be, for {@link DataBlock} to search. */
  public byte[] readDataBlock(long offset, int size) {
    return readDataBlock(offset, size, null);
  }

  /**
   * As above. It returns {@code buffer}, with the block at its start, if the block fits and is not
   * compressed.
   */
  byte[] readDataBlock(long offset, int size, byte @Nullable [] buffer) {
    try {
      return unpacked(readVerified(offset, size, buffer), size);
    } catch (MalformedException e) {
      throw e.at(path, offset);
    }
  }

  /** Reads bytes that {@link #dataBlockIn} must check. */
  void readInto(byte[] buffer, long offset, int length) {
    file.readInto(buffer, offset, length);
  }

  /** As {@link #readDataBlock}, for bytes that have been read from {@code offset}. */
  byte[] dataBlockIn(byte[] bytes, long offset) {
    try {
      require(bytes.length >= BlockType.TRAILER_BYTES, "a block has an impossible size");
      return unpacked(verified(bytes, bytes.length, offset), bytes.length);
    } catch (MalformedException e) {
      throw e.at(path, offset);
    }
  }

  private static byte[] unpacked(byte[] block, int size) {
    if (BlockType.LZ4_DATA.isTypeOf(block, size)) {
      byte[] whole = decompress(block, size);
      DataBlock.checkLayout(whole, whole.length);
      return whole;
    }
    require(BlockType.DATA.isTypeOf(block, size), "a data block is of an unknown type");
    DataBlock.checkLayout(block, size);
    return block;
  }

  /** Returns a block that was compressed as a whole, with blank room for a trailer. */
  private static byte[] decompress(byte[] stored, int size) {
    ByteReader in = new ByteReader(stored, 0, size - BlockType.TRAILER_BYTES);
    int length = in.readInt();
    require(length <= MAX_DECOMPRESSED_BYTES, "a compressed block is too long");
    Lz4Decoder.checkLength(length, in.remaining());
    byte[] block = new byte[length + BlockType.TRAILER_BYTES];
    new Lz4Decoder(stored, in.position(), in.position() + in.remaining()).unpack(block, length);
    return block;
  }

  /**
   * Finds where a block ends without the index: at the first four bytes that are the checksum of
   * all before them.
   */
  public int findBlockSize(long offset) {
    CRC32C checksum = new CRC32C();
    long limit = Math.min(size(), offset + Integer.MAX_VALUE) - Integer.BYTES;
    for (long at = offset; at < limit; at += SEARCH_BYTES) {
      int count = (int) Math.min(SEARCH_BYTES, limit - at);
      byte[] bytes = file.read(at, count + Integer.BYTES);
      for (int i = 0; i < count; i++) {
        checksum.update(bytes[i]);
        if (Bytes.getInt(bytes, i + 1) == BlockType.seal((int) checksum.getValue(), offset)) {
          return (int) (at + i - offset) + BlockType.TRAILER_BYTES;
        }
      }
    }
    throw new CorruptionException(path, offset, "no intact block starts here");
  }

  public boolean hasType(BlockType type, long offset, int size) {
    return type.isTypeOf(
        file.read(offset + size - BlockType.TRAILER_BYTES, BlockType.TRAILER_BYTES),
        BlockType.TRAILER_BYTES);
  }

  private <T> T parse(BlockType type, TableLayout.Part part, Function<ByteReader, T> parser) {
    try {
      byte[] block = readVerified(part.offset(), part.size(), null);
      require(type.isTypeOf(block, block.length), "a block is not of the type that its place says");
      ByteReader in = new ByteReader(block, 0, block.length - BlockType.TRAILER_BYTES);
      T parsed = parser.apply(in);
      in.requireEnd();
      return parsed;
    } catch (MalformedException e) {
      throw e.at(path, part.offset());
    }
  }

  private byte[] readVerified(long offset, long size, byte @Nullable [] buffer) {
    require(
        size >= BlockType.TRAILER_BYTES && size <= Math.min(Integer.MAX_VALUE, size() - offset),
        "a block has an impossible size");
    byte[] block = buffer;
    if (block != null && size <= block.length) {
      file.readInto(block, offset, (int) size);
    } else {
      block = file.read(offset, (int) size);
    }
    return verified(block, (int) size, offset);
  }

  private static byte[] verified(byte[] block, int size, long offset) {
    require(BlockType.isIntact(block, size, offset), "a block fails its checksum");
    return block;
  }

  @Override
  public void close() {
    file.close();
  }
}
