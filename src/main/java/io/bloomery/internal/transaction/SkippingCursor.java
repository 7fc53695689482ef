package io.bloomery.internal.transaction;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.internal.transaction.KeyRanges.Range;
import io.bloomery.options.KeyRange;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The stored rows, less those that a transaction has deleted.
 *
 * <p>A transaction that takes the first row of a queue again and again would pass over all the rows
 * that it has taken, each time. Their deletions cannot be joined into one range, since nothing says
 * that no row lies between them. But a step that has passed them knows it. So it reports the gap
 * that it has crossed, and later steps jump over that.
 */
final class SkippingCursor implements SeekableCursor {
  private final SeekableCursor stored;
  private final Overlay overlay;
  private final Consumer<Range> onGap;
  private final boolean reversed;
  private final Range range;

  /** The bound from which the next step starts. Null lies after every key. */
  private byte @Nullable [] position;

  private boolean isFirstStep = true;
  private boolean isAtEnd;

  SkippingCursor(SeekableCursor stored, Overlay overlay, KeyRange range, Consumer<Range> onGap) {
    this.stored = stored;
    this.overlay = overlay;
    this.onGap = onGap;
    this.reversed = range.isReversed();
    this.range = new Range(range.lowerBound(), range.upperBound());
    this.position = reversed ? this.range.until() : this.range.from();
  }

  @Override
  public void seek(byte[] bound) {
    stored.seek(bound);
    position = bound;
    isFirstStep = true;
    isAtEnd = false;
  }

  /**
   * Reports a gap that has a deletion of the transaction, and the one at the start, where a queue
   * has those of earlier transactions. To report every gap would take memory for each row.
   */
  @Override
  public @Nullable Entry next() {
    byte[] start = position;
    boolean isWorthReporting = isFirstStep;
    isFirstStep = false;
    Entry row = step();
    while (row != null && skipIfDeleted(row.key())) {
      isWorthReporting = true;
      row = step();
    }
    if (isWorthReporting) {
      onGap.accept(gapBetween(start, row));
    }
    return row;
  }

  private @Nullable Entry step() {
    if (!isAtEnd) {
      KeyRanges gaps = overlay.gaps();
      jumpOver(reversed ? gaps.justBefore(position) : gaps.around(requireNonNull(position)));
    }
    Entry row = isAtEnd ? null : stored.next();
    isAtEnd = row == null;
    return row;
  }

  /** Moves past {@code key}, and past the whole of a deleted range that it is in. */
  private boolean skipIfDeleted(byte[] key) {
    position = reversed ? key : Bytes.successor(key);
    Range deleted = overlay.deleted().around(key);
    jumpOver(deleted);
    return deleted != null;
  }

  private void jumpOver(@Nullable Range keys) {
    if (keys == null) {
      return;
    }
    isAtEnd =
        reversed ? Bytes.compare(keys.from(), range.from()) <= 0 : keys.reaches(range.until());
    byte[] beyond = reversed ? keys.from() : keys.until();
    if (!isAtEnd && !Arrays.equals(beyond, position)) {
      stored.seek(requireNonNull(beyond));
      position = beyond;
    }
  }

  private Range gapBetween(byte @Nullable [] start, @Nullable Entry row) {
    return reversed
        ? new Range(row == null ? range.from() : Bytes.successor(row.key()), start)
        : new Range(requireNonNull(start), row == null ? range.until() : row.key());
  }
}
