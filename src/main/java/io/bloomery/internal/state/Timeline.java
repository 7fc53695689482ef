package io.bloomery.internal.state;

import io.bloomery.internal.compaction.Retention;
import io.bloomery.internal.diagnostics.Diagnostics;
import io.bloomery.internal.entry.Moment;
import io.bloomery.internal.entry.Times;
import io.bloomery.internal.tree.View;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.time.InstantSource;
import java.util.IdentityHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The store's "now": the last write that readers may see, the time, and the open snapshots. */
public final class Timeline {
  private final InstantSource clock;
  private final AtomicLong visibleSequence;
  private final AtomicLong latestTime = new AtomicLong(Long.MIN_VALUE);

  /** A clock that is this far behind the store's time has been set back. */
  private static final long CLOCK_STEP_NANOS = 1_000_000_000;

  /**
   * Each with the handle that a user holds. Two may be of equal moments, and are closed one by one.
   */
  private final IdentityHashMap<Moment, Reference<Object>> snapshots = new IdentityHashMap<>();

  /** The time at which the store stood still when it last warned of its clock. */
  private volatile long warnedAt = Long.MIN_VALUE;

  public Timeline(InstantSource clock, long lastSequence) {
    this.clock = clock;
    this.visibleSequence = new AtomicLong(lastSequence);
  }

  public long visibleSequence() {
    return visibleSequence.get();
  }

  /** Shows readers every write up to {@code sequence}. A batch appears at once, by its last. */
  public void publish(long sequence) {
    visibleSequence.accumulateAndGet(sequence, Math::max);
  }

  /** Returns the time, which never decreases: what has expired stays expired. */
  public long time() {
    long before = latestTime.get();
    long now = Times.of(clock.instant());
    if (now < before
        && Long.compareUnsigned(before - now, CLOCK_STEP_NANOS) > 0
        && warnedAt != before) {
      warnedAt = before;
      Diagnostics.warn(
          "the clock was set back to "
              + Times.toInstant(now)
              + "; no key expires until it reaches "
              + Times.toInstant(before)
              + " again, or the store is reopened");
    }
    return latestTime.accumulateAndGet(now, Math::max);
  }

  /** Returns a time that is not after now, without asking the clock. */
  public long latestTime() {
    return latestTime.get();
  }

  /** The time comes first, or a key that was renewed in between would look expired. */
  Moment now() {
    long time = time();
    return new Moment(visibleSequence(), time);
  }

  /** A retained view, which its holder must release, and a moment of which it has every write. */
  public record Pinned(View view, Moment moment) {}

  /** Pins the store as it is now, or at a snapshot. */
  public Pinned pin(Catalog catalog, @Nullable Moment snapshot) {
    while (true) {
      Pinned pinned = null;
      View view = catalog.retainView();
      try {
        Moment moment = snapshot == null ? now() : snapshot;
        // A view that has been replaced may lack a write that renewed a key before this moment.
        pinned = catalog.view() == view ? new Pinned(view, moment) : null;
      } finally {
        if (pinned == null) {
          view.release();
        }
      }
      if (pinned != null) {
        return pinned;
      }
    }
  }

  /** Reads and registers a moment in one step, so that no compaction can slip in between. */
  public synchronized Moment openSnapshot(Object handle) {
    Moment moment = now();
    snapshots.put(moment, new PhantomReference<>(handle, null));
    return moment;
  }

  public synchronized void closeSnapshot(Moment moment) {
    snapshots.remove(moment);
  }

  public synchronized int openSnapshots() {
    return snapshots.size();
  }

  /** Closes the snapshots that their users can no longer reach. */
  public synchronized void closeUnreachable() {
    if (snapshots.values().removeIf(handle -> handle.refersTo(null))) {
      Diagnostics.warn(
          "a snapshot or transaction was never closed, and kept old rows on disk until it was collected");
    }
  }

  /**
   * Returns what a flush or a merge must keep for the open snapshots. Its entries must have been
   * published: a snapshot taken later then sees their newest versions, which are always kept.
   */
  public synchronized Retention retention() {
    return new Retention(snapshots.keySet(), time());
  }
}
