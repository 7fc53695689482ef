package io.bloomery.internal.version;

import io.bloomery.internal.entry.Times;
import java.time.InstantSource;

/** The clock by which entries expire, and how far it is to be believed. Safe for many threads. */
public interface ExpiryClock {
  long read();

  /** Returns false for a reading that cannot be true. */
  boolean isSet(long reading);

  /** Returns a time that has certainly come. Only what expired before it may be removed. */
  long confirmedTime();

  /** Returns {@code system} for the default clock. Any other is the user's, and is trusted. */
  static ExpiryClock of(InstantSource chosen, SystemClock system) {
    return chosen.equals(InstantSource.system()) ? system : new Trusted(chosen);
  }

  /** A clock that is always right, even when it jumps. */
  record Trusted(InstantSource source) implements ExpiryClock {
    @Override
    public long read() {
      return Times.of(source.instant());
    }

    @Override
    public boolean isSet(long reading) {
      return true;
    }

    @Override
    public long confirmedTime() {
      return Long.MAX_VALUE;
    }
  }
}
