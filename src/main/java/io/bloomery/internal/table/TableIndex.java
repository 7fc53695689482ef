package io.bloomery.internal.table;

import static io.bloomery.internal.base.MalformedException.require;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.base.KeyChain;
import io.bloomery.internal.base.LongList;
import io.bloomery.internal.base.SortedKeys;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where each data block lies, and a separator for it: a key that is not before the block's last key
 * and not after the next block's first. Immutable.
 *
 * <p>A large entry has a block of its own. The separator is then its key, and the index has its
 * outline, so that a reader who does not want the value never reads it.
 */
public final class TableIndex {
  private static final long BYTES_PER_OUTLINE = 88;

  private final SortedKeys separators;
  private final long[] offsets;

  /** By block number. */
  private final Map<Integer, Entry.Outline> outlines;

  /** What the index says of one block. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  record Line(int size, byte[] separator, Entry.@Nullable Outline outline) {
    void writeTo(ByteWriter out, KeyChain separators) {
      out.writeVarint(2L * size + (outline == null ? 0 : 1));
      separators.write(out, separator);
      if (outline != null) {
        outline.writeTo(out);
      }
    }

    static Line readFrom(ByteReader in, KeyChain separators) {
      int sizeAndFlag = in.readVarint(Integer.MAX_VALUE);
      return new Line(
          sizeAndFlag / 2,
          separators.read(in),
          sizeAndFlag % 2 == 0 ? null : Entry.Outline.readFrom(in));
    }
  }

  private TableIndex(SortedKeys separators, long[] offsets, Map<Integer, Entry.Outline> outlines) {
    this.outlines = outlines;
    this.separators = separators;
    this.offsets = offsets;
  }

  /**
   * Returns a short separator between two blocks. It is before {@code next} unless they are equal.
   */
  static byte[] separator(byte[] last, byte[] next) {
    int differsAt = Arrays.mismatch(last, next);
    boolean canShorten = differsAt >= 0 && differsAt + 1 < Math.min(last.length, next.length);
    return canShorten ? Arrays.copyOf(next, differsAt + 1) : last;
  }

  /**
   * Reads the index of the blocks that fill a file from {@code dataStart} up to {@code dataEnd}.
   */
  static TableIndex readFrom(ByteReader in, long dataStart, long dataEnd) {
    KeyChain separators = new KeyChain(Limits.MAX_KEY_BYTES);
    return readFrom(in, dataStart, dataEnd, line -> Line.readFrom(line, separators));
  }

  static TableIndex readFrom(
      ByteReader in, long dataStart, long dataEnd, Function<ByteReader, Line> lines) {
    Map<Integer, Entry.Outline> outlines = new HashMap<>();
    List<byte[]> separators = new ArrayList<>();
    LongList offsets = new LongList();
    byte[] previous = Bytes.EMPTY;
    long offset = dataStart;
    while (in.remaining() > 0) {
      offsets.add(offset);
      Line line = lines.apply(in);
      offset += line.size;
      byte[] separator = line.separator;
      if (line.outline != null) {
        outlines.put(separators.size(), line.outline);
      }
      require(Bytes.compare(previous, separator) <= 0, "the index is out of order");
      separators.add(separator);
      previous = separator;
    }
    require(offset == dataEnd, "the index does not cover the data blocks");
    offsets.add(offset);
    return new TableIndex(new SortedKeys(separators), offsets.toArray(), outlines);
  }

  public int blockCount() {
    return separators.size();
  }

  /** Returns the first block that can hold {@code key} or a later one, or the block count. */
  public int blockFor(byte[] key) {
    return separators.firstAtOrAfter(key);
  }

  public byte[] separator(int block) {
    return separators.get(block);
  }

  /** Orders a block's separator against {@code key}. */
  int compare(int block, byte[] key) {
    return separators.compare(block, key);
  }

  /** Returns the outline of a block's one large entry, or null for any other block. */
  public Entry.@Nullable Outline outline(int block) {
    return outlines.isEmpty() ? null : outlines.get(block);
  }

  /** Returns where the first block starts, which is after the dictionary if there is one. */
  public long dataStart() {
    return offsets[0];
  }

  public long dataBytes() {
    return offsets[blockCount()] - dataStart();
  }

  public long offset(int block) {
    return offsets[block];
  }

  /** Returns the size of a block in the file, with its trailer. */
  public int size(int block) {
    return (int) (offsets[block + 1] - offsets[block]);
  }

  public long memoryBytes() {
    return separators.memoryBytes()
        + (long) Long.BYTES * offsets.length
        + BYTES_PER_OUTLINE * outlines.size();
  }
}
