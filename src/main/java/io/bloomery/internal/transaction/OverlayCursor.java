package io.bloomery.internal.transaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.options.KeyRange;
import org.jspecify.annotations.Nullable;

/** Merges a transaction's own rows with the stored ones. Where both have a key, its own wins. */
final class OverlayCursor implements SeekableCursor {
  private final SeekableCursor stored;
  private final Overlay overlay;
  private final boolean reversed;
  private final byte @Nullable [] farEnd;

  private @Nullable Entry nextOwn;
  private @Nullable Entry nextStored;

  /** A step spoils the stored row that was given out, so it waits for the next call. */
  private boolean mustStep = true;

  /** {@code stored} must leave out the rows that the overlay has deleted. */
  OverlayCursor(SeekableCursor stored, Overlay overlay, KeyRange range) {
    this.stored = stored;
    this.overlay = overlay;
    this.reversed = range.isReversed();
    this.farEnd = reversed ? range.lowerBound() : range.upperBound();
    this.nextOwn = ownRowPast(reversed ? range.upperBound() : range.lowerBound());
  }

  @Override
  public void seek(byte[] bound) {
    stored.seek(bound);
    mustStep = true;
    nextOwn = ownRowPast(bound);
  }

  @Override
  public @Nullable Entry next() {
    if (mustStep) {
      nextStored = stored.next();
    }
    Entry own = nextOwn;
    int order = own == null ? 1 : nextStored == null ? -1 : compare(own, nextStored);
    mustStep = order >= 0;
    if (own == null || order > 0) {
      return nextStored;
    }
    nextOwn = ownRowPast(reversed ? own.key() : Bytes.successor(own.key()));
    return own;
  }

  /** Is negative if this cursor comes to {@code a} first. */
  private int compare(Entry a, Entry b) {
    return reversed ? b.compareKey(a) : a.compareKey(b);
  }

  private @Nullable Entry ownRowPast(byte @Nullable [] bound) {
    Entry row = overlay.rowPast(bound, reversed);
    boolean isPastEnd = row != null && farEnd != null && (row.compareKey(farEnd) < 0) == reversed;
    return isPastEnd ? null : row;
  }
}
