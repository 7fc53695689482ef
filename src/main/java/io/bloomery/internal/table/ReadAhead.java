package io.bloomery.internal.table;

import io.bloomery.internal.base.Bytes;
import java.util.Arrays;

/** Reads the data blocks of one table several at a time, for a merge. For one thread. */
final class ReadAhead {
  /** A merge has one of these for each run. */
  private static final int BYTES = 32 << 10;

  private final TableFile file;
  private final TableIndex index;
  private byte[] bytes = Bytes.EMPTY;

  /** The blocks from the first up to the end are in {@link #bytes}. */
  private int first;

  private int end;

  ReadAhead(TableFile file, TableIndex index) {
    this.file = file;
    this.index = index;
  }

  /** Returns a block in an array of its own. */
  byte[] block(int number) {
    if (index.size(number) > BYTES) {
      return file.readDataBlock(index.offset(number), index.size(number));
    }
    if (number < first || number >= end) {
      readFrom(number);
    }
    int start = (int) (index.offset(number) - index.offset(first));
    return file.dataBlockIn(
        Arrays.copyOfRange(bytes, start, start + index.size(number)), index.offset(number));
  }

  /** It stops at a large value, which may never be wanted. */
  private void readFrom(int number) {
    int next = number + 1;
    while (next < index.blockCount()
        && index.outline(next) == null
        && index.offset(next + 1) - index.offset(number) <= BYTES) {
      next++;
    }
    int length = (int) (index.offset(next) - index.offset(number));
    if (bytes.length < length) {
      bytes = new byte[next < index.blockCount() ? BYTES : length];
    }
    end = first;
    file.readInto(bytes, index.offset(number), length);
    first = number;
    end = next;
  }
}
