package io.bloomery.internal.version;

import io.bloomery.error.ClockNotSetException;
import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.entry.ReadPoint;
import io.bloomery.internal.entry.Times;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.util.IdentityHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The store's "now": the last write that readers may see, the time, and the open snapshots. */
public final class Timeline {
  /** The clock must go back this far to take the store's time with it. */
  private static final long CLOCK_STEP_NANOS = 1_000_000_000;

  private final ExpiryClock clock;
  private final AtomicLong visibleSequence;
  private final AtomicLong latestTime = new AtomicLong(Long.MIN_VALUE);

  /**
   * Each with the handle that a user holds. Two may be of equal moments, and are closed one by one.
   */
  private final IdentityHashMap<ReadPoint, Reference<Object>> snapshots = new IdentityHashMap<>();

  /** The expiry horizon of the last flush or merge that was allowed to take effect. */
  private volatile long removedUpTo = Long.MIN_VALUE;

  public Timeline(ExpiryClock clock, long lastSequence) {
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

  /**
   * Returns the time, which follows the clock. It stands still through a step back of under a
   * second, so that the clock's routine corrections bring no expired key back.
   */
  private long time() {
    long before = latestTime.get();
    long now = clock.read();
    if (now >= before) {
      latestTime.accumulateAndGet(now, Math::max);
    } else if (Long.compareUnsigned(before - now, CLOCK_STEP_NANOS) < 0) {
      return before;
    } else {
      latestTime.compareAndSet(before, now);
    }
    return now;
  }

  /** Returns the time for a call that sets or judges an expiry, and throws if there is none. */
  public long requireTime() {
    long time = time();
    if (!clock.isSet(time)) {
      throw new ClockNotSetException(Times.toInstant(time));
    }
    return time;
  }

  /** Returns the time as it was last read, without asking the clock. */
  public long latestTime() {
    return latestTime.get();
  }

  /** The time comes first, or a key that was renewed in between would look expired. */
  public ReadPoint now() {
    long time = time();
    return new ReadPoint(visibleSequence(), time, clock.isSet(time));
  }

  /** A retained view, which its holder must release, and a moment of which it has every write. */
  public record Pinned(View view, ReadPoint readPoint) {}

  /** Pins the store as it is now, or at a snapshot. */
  public Pinned pin(VersionSet versions, @Nullable ReadPoint snapshot) {
    while (true) {
      Pinned pinned = null;
      View view = versions.retainView();
      try {
        ReadPoint readPoint = snapshot == null ? now() : snapshot;
        // A view that has been replaced may lack a write that renewed a key before this moment.
        pinned = versions.view() == view ? new Pinned(view, readPoint) : null;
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

  /** Returns a moment whose rows no flush or merge will change, until it is closed. */
  public ReadPoint openSnapshot(VersionSet versions, Object handle) {
    ReadPoint readPoint = register(handle);
    if (readPoint.time() < removedUpTo) {
      // The clock has gone back, and rows that are live again may be going at this instant.
      versions.beginChange().close(); // Waits for that change.
    }
    return readPoint;
  }

  /** Reads and registers a moment in one step, so that no compaction can slip in between. */
  private synchronized ReadPoint register(Object handle) {
    ReadPoint readPoint = now();
    snapshots.put(readPoint, new PhantomReference<>(handle, null));
    return readPoint;
  }

  public synchronized void closeSnapshot(ReadPoint readPoint) {
    snapshots.remove(readPoint);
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
    return new Retention(snapshots.keySet(), Math.min(time(), clock.confirmedTime()));
  }

  /**
   * Returns whether what was written under {@code retention} may take effect. It may not if the
   * clock has gone back meanwhile, so that the rows which it left out are live again. For the
   * holder of the manifest lock.
   */
  public synchronized boolean allows(Retention retention) {
    long horizon = retention.expiryHorizon();
    if (time() < horizon || snapshots.keySet().stream().anyMatch(open -> open.time() < horizon)) {
      return false;
    }
    removedUpTo = horizon;
    return true;
  }

  /** Looks at the clock, so that the hour of doubt after a jump starts, and ends, on time. */
  public void watchClock() {
    long unused = clock.confirmedTime();
  }
}
