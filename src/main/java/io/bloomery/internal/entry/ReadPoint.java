package io.bloomery.internal.entry;

import io.bloomery.error.ClockNotSetException;

/**
 * The point from which a snapshot or a scan sees the store.
 *
 * @param sequence the last write that it sees
 * @param time the time by which it judges expiry
 * @param isClockSet false if that time cannot be true, so that it can judge no expiry
 */
public record ReadPoint(long sequence, long time, boolean isClockSet) {
  /** Returns the same time, for a reader of the writes up to another. */
  public ReadPoint withSequence(long other) {
    return new ReadPoint(other, time, isClockSet);
  }

  /** Returns whether {@code entry} is a value that has not expired. */
  public boolean isLive(Entry entry) {
    if (!isClockSet && entry.expires()) {
      throw new ClockNotSetException(Times.toInstant(time));
    }
    return entry.isLiveAt(time);
  }
}
