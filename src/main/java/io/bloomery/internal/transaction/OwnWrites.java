package io.bloomery.internal.transaction;

import io.bloomery.internal.base.Bytes;
import io.bloomery.internal.entry.Entry;
import io.bloomery.internal.entry.Mutation;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.entry.SeekableCursor;
import io.bloomery.internal.transaction.KeyRanges.Range;
import io.bloomery.options.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one transaction: a batch for its commit, and an {@link Overlay} of the same for its
 * reads. The overlay is built only when a read follows a write, which in most transactions is
 * never.
 */
final class OwnWrites {
  /** After every true time, so that the first write which asks the clock replaces it. */
  private static final long UNKNOWN_TIME = Entry.NEVER - 1;

  private final Transactions store;
  private List<Mutation> batch = new ArrayList<>();
  private int bytes;

  /** The range deletions with no end. The commit ends each at the largest key, which takes room. */
  private int openEnds;

  /** Of these writes and of the store, kept from the first open end on. */
  private byte[] largestKey = Bytes.EMPTY;

  private @Nullable Overlay overlay;
  private int overlaidCount;

  /** Judges the expiry of these writes: the transaction's time, or a write's if that is earlier. */
  private long time;

  /** What the clock has told the write in hand. It counts once that write is accepted. */
  private long clockTime;

  /** The latest expiry of the puts that the overlay has taken as deletions. */
  private long latestExpired = Long.MIN_VALUE;

  OwnWrites(Transactions store, ReadPoint start) {
    this.store = store;
    this.time = start.isClockSet() ? start.time() : UNKNOWN_TIME;
  }

  /** Adds all of the mutations, or throws and changes nothing. */
  void addAll(List<Mutation> mutations) {
    clockTime = time;
    List<Mutation> timed = Mutation.startingAt(mutations, this::askClock);
    int newBytes = bytes;
    int newOpenEnds = openEnds;
    for (Mutation mutation : timed) {
      newBytes += mutation.size();
      newOpenEnds += mutation.hasOpenEnd() ? 1 : 0;
    }
    Mutation.requireBatchOf(batch.size() + timed.size(), newBytes, "transaction");
    if (newOpenEnds > 0) {
      byte[] newLargestKey = Mutation.largestKey(timed, largestKey());
      Mutation.requireRoomForEnds(newBytes, newOpenEnds, newLargestKey, "transaction");
      largestKey = newLargestKey;
    }
    batch.addAll(timed);
    bytes = newBytes;
    openEnds = newOpenEnds;
    time = Math.min(time, clockTime);
  }

  private byte[] largestKey() {
    return openEnds > 0
        ? largestKey
        : Mutation.largestKey(batch, store.versions().view().largestKey());
  }

  private long askClock() {
    clockTime = store.timeline().requireTime();
    return clockTime;
  }

  /** Lets go of everything. Nothing may be added afterwards. */
  void clear() {
    batch = List.of();
    largestKey = Bytes.EMPTY;
    overlay = null;
  }

  List<Mutation> batch() {
    return batch;
  }

  /** Returns the live row or the deletion that was last written for {@code key}, or null. */
  @Nullable Entry find(byte[] key) {
    return batch.isEmpty() ? null : overlay().find(key);
  }

  /** Returns the {@code stored} rows of a range, with the writes so far laid over them. */
  SeekableCursor layOver(SeekableCursor stored, KeyRange range) {
    if (batch.isEmpty()) {
      return stored;
    }
    Overlay opened = overlay();
    Consumer<Range> onGap =
        gap -> {
          opened.addGap(gap);
          if (overlay != null) {
            overlay.addGap(gap); // Later cursors start from the latest overlay.
          }
        };
    return new OverlayCursor(new SkippingCursor(stored, opened, range, onGap), opened, range);
  }

  private Overlay overlay() {
    // A clock that has gone back can bring an expired put to life, and then the work starts again.
    if (overlay == null || time < latestExpired) {
      overlay = new Overlay();
      overlaidCount = 0;
      latestExpired = Long.MIN_VALUE;
    }
    for (; overlaidCount < batch.size(); overlaidCount++) {
      Mutation write = batch.get(overlaidCount);
      if (write.isDelete()) {
        overlay = overlay.without(Range.of(write));
      } else if (write.expiresAt() <= time) {
        overlay = overlay.without(Range.of(write));
        latestExpired = Math.max(latestExpired, write.expiresAt());
      } else {
        overlay = overlay.withRow(write);
      }
    }
    return overlay;
  }
}
