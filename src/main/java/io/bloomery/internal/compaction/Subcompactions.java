package io.bloomery.internal.compaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableIndex;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Cuts a large merge into ranges of keys, so that several threads can work on it. */
public final class Subcompactions {
  /** A little under a whole number, so that the last table of a piece is nearly full. */
  private static final double TABLES_PER_PIECE = 1.9;

  private static final int MARKS_PER_TABLE = 64;
  private static final int MIN_STRETCHES = 48;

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
    for (Mark mark :
        isWorthIt ? marksOf(inputs, KeyRange.all(), MARKS_PER_TABLE) : List.<Mark>of()) {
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
   * Returns the stretches of a piece for a {@link Preview}. Each takes a read in every run, so a
   * merge of many runs has fewer. One with too few blocks for that many has none, and is read
   * through.
   */
  static List<KeyRange> stretchesOf(List<Table> inputs, KeyRange piece, int runs) {
    int wanted = Math.max(MIN_STRETCHES, Preview.STRETCHES / (1 + runs / 8));
    int marksPerTable = 2 * wanted * Preview.SKIMMED_IS_ONE_IN / Math.max(1, inputs.size());
    TreeMap<Long, byte[]> keysByBytes = new TreeMap<>();
    long bytes = 0;
    for (Mark mark : marksOf(inputs, piece, Math.max(1, marksPerTable))) {
      keysByBytes.put(bytes, mark.key);
      bytes += mark.bytes;
    }
    long all = bytes;
    int count = Math.min(wanted, keysByBytes.size() / Preview.SKIMMED_IS_ONE_IN);
    return count < MIN_STRETCHES
        ? List.of()
        : Preview.stretches(
            count, share -> keysByBytes.floorEntry((long) (share * all)).getValue());
  }

  private static boolean hasHugeValue(Table table) {
    TableIndex index = table.requireIndex();
    return IntStream.range(0, index.blockCount())
        .mapToObj(index::outline)
        .anyMatch(large -> large != null && large.bodyLength() > HUGE_VALUE_BYTES);
  }

  private static List<Mark> marksOf(List<Table> tables, KeyRange range, int perTable) {
    byte[] until = range.upperBound();
    List<Mark> marks = new ArrayList<>();
    for (Table table : tables) {
      TableIndex index = table.requireIndex();
      int from = index.blockFor(range.lowerBound());
      int to = until == null ? index.blockCount() : index.blockFor(until);
      int stride = 1 + (to - from) / perTable;
      for (int first = from; first < to; first += stride) {
        int end = Math.min(to, first + stride);
        marks.add(new Mark(index.separator(end - 1), index.offset(end) - index.offset(first)));
      }
    }
    marks.sort(Comparator.comparing(Mark::key, Bytes::compare));
    return marks;
  }
}
