package io.bloomery.internal.compaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableIndex;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Cuts a large merge into ranges of keys, so that several threads can work on it. */
public final class Subcompactions {
  /** A little under a whole number, so that the last table of a piece is nearly full. */
  private static final double TABLES_PER_PIECE = 1.9;

  private static final int MARKS_PER_TABLE = 64;
  private static final long MIN_STRETCH_BYTES_PER_RUN = 32 << 10;

  /** Each thread would hold such a value, and multiply the heap that a merge needs. */
  private static final int HUGE_VALUE_BYTES = 1 << 20;

  /** A key of a table, and the bytes since the mark before. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  private record Mark(byte[] key, long bytes) {}

  private Subcompactions() {}

  /** Returns ranges that hold all keys, in order. Reads no data block. */
  public static List<KeyRange> of(List<Table> inputs, long tableBytes) {
    double pieceBytes = TABLES_PER_PIECE * tableBytes;
    long left = Tree.fileBytes(inputs);
    List<KeyRange> pieces = new ArrayList<>();
    byte[] from = Bytes.EMPTY;
    long bytes = 0;
    boolean isWorthIt =
        left >= 2 * pieceBytes && inputs.stream().noneMatch(Subcompactions::hasHugeValue);
    for (Mark mark : isWorthIt ? marksOf(inputs, KeyRange.all()) : List.<Mark>of()) {
      bytes += mark.bytes;
      left -= mark.bytes;
      if (bytes >= pieceBytes && left >= tableBytes && Bytes.compare(from, mark.key) <= 0) {
        byte[] until = Bytes.successor(mark.key); // A range deletion can be cut just past a key.
        pieces.add(KeyRange.between(from, until));
        from = until;
        bytes = 0;
      }
    }
    pieces.add(KeyRange.from(from));
    return pieces;
  }

  /**
   * Returns the stretches of a piece for a {@link Preview}. To sample one reads a block of each
   * run, so a small merge has few.
   */
  static List<KeyRange> stretchesOf(List<Table> inputs, KeyRange piece, int runs) {
    List<Mark> marks = marksOf(inputs, piece);
    long all = marks.stream().mapToLong(Mark::bytes).sum();
    long stretchBytes = Math.max(all / Preview.STRETCHES, runs * MIN_STRETCH_BYTES_PER_RUN);
    List<byte[]> cuts = new ArrayList<>();
    long bytes = 0;
    for (Mark mark : marks) {
      bytes += mark.bytes;
      if (bytes >= stretchBytes) {
        cuts.add(mark.key);
        bytes = 0;
      }
    }
    return Preview.cut(piece, cuts);
  }

  private static boolean hasHugeValue(Table table) {
    TableIndex index = table.requireIndex();
    return IntStream.range(0, index.blockCount())
        .mapToObj(index::outline)
        .anyMatch(large -> large != null && large.bodyLength() > HUGE_VALUE_BYTES);
  }

  private static List<Mark> marksOf(List<Table> tables, KeyRange range) {
    byte[] until = range.upperBound();
    List<Mark> marks = new ArrayList<>();
    for (Table table : tables) {
      TableIndex index = table.requireIndex();
      int from = index.blockFor(range.lowerBound());
      int to = until == null ? index.blockCount() : index.blockFor(until);
      int stride = 1 + (to - from) / MARKS_PER_TABLE;
      for (int first = from; first < to; first += stride) {
        int end = Math.min(to, first + stride);
        marks.add(new Mark(index.separator(end - 1), index.offset(end) - index.offset(first)));
      }
    }
    marks.sort(Comparator.comparing(Mark::key, Bytes::compare));
    return marks;
  }
}
