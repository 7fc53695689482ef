package io.bloomery.internal.version;

import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.internal.table.BlockObserver;
import io.bloomery.internal.table.Table;
import io.bloomery.options.KeyRange;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Steps through a run. It opens one table after another, and passes over those not worth reading.
 */
final class RunCursor implements SeekableCursor {
  private final SortedRun run;
  private final KeyRange range;
  private final BlockObserver observer;
  private final Predicate<Table> worthReading;

  /** The first and the last table that overlap the range. */
  private final int first;

  private final int last;

  private int position;
  private int openPosition = SortedRun.NONE;

  /** Null if the table at the open position is not worth reading. */
  private @Nullable SeekableCursor open;

  /** Where the last seek asked to go on. */
  private byte @Nullable [] bound;

  RunCursor(SortedRun run, KeyRange range, BlockObserver observer, Predicate<Table> worthReading) {
    this.run = run;
    this.range = range;
    this.observer = observer;
    this.worthReading = worthReading;
    this.first = run.firstReaching(range.lowerBound());
    this.last = run.lastStartingBefore(range.upperBound());
    this.position = range.isReversed() ? last : first;
  }

  @Override
  public void seek(byte[] bound) {
    this.bound = bound;
    position = range.isReversed() ? run.lastStartingBefore(bound) : run.firstReaching(bound);
  }

  @Override
  public @Nullable Entry next() {
    for (; first <= position && position <= last; position += range.isReversed() ? -1 : 1) {
      boolean begins = position != openPosition;
      if (begins) {
        Table table = run.table(position);
        open = worthReading.test(table) ? table.cursor(range, observer) : null;
        openPosition = position;
      }
      if (open != null && bound != null) {
        open.seek(bound);
        begins &=
            Arrays.equals(bound, range.isReversed() ? range.upperBound() : range.lowerBound());
      }
      bound = null;
      Entry entry = open == null ? null : open.next();
      if (open != null && begins) {
        observer.began(run.table(position), entry);
      }
      if (entry != null) {
        return entry;
      }
    }
    return null;
  }
}
