package io.bloomery.internal.transaction;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.options.KeyRange;
import org.jspecify.annotations.Nullable;

/**
 * A transaction's cursor, which notes the keys that it passes over: from where it starts to its
 * last row, or to the end of the range once it has found no more. A key that is put there later is
 * a conflict. One that is put further on is not.
 */
final class ReadTrackingCursor implements SeekableCursor {
  private final SeekableCursor rows;
  private final ReadSet reads;
  private final KeyRange range;
  private ReadSet.Stretch stretch;

  /**
   * The bound at which the stretch starts. It is null only for the top of a reversed range that has
   * none.
   */
  private byte @Nullable [] start;

  ReadTrackingCursor(SeekableCursor rows, KeyRange range, ReadSet reads) {
    this.rows = rows;
    this.reads = reads;
    this.range = range;
    byte[] lower = range.lowerBound();
    byte[] upper = range.upperBound();
    this.stretch = reads.newStretch(lower, upper);
    this.start = range.isReversed() ? upper : lower;
  }

  @Override
  public void seek(byte[] bound) {
    stretch = reads.newStretch(bound, null);
    start = bound;
    rows.seek(bound);
  }

  @Override
  public @Nullable Entry next() {
    Entry row = rows.next();
    if (range.isReversed()) {
      reads.resize(stretch, row == null ? range.lowerBound() : row.key(), start);
    } else {
      reads.resize(
          stretch,
          requireNonNull(start),
          row == null ? range.upperBound() : Bytes.successor(row.key()));
    }
    if (row != null && !Overlay.isOwn(row)) {
      reads.saw(row);
    }
    return row;
  }
}
