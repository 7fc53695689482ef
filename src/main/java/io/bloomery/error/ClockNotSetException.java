package io.bloomery.error;

import java.time.Instant;

/**
 * A call had to set or judge an expiry, and the system's clock shows a time before 2026, as on a
 * machine that has started without one. Nothing was written, and the store is well. Set the clock
 * and call again, with a new snapshot, cursor or transaction if the call was made on one.
 */
public final class ClockNotSetException extends StoreException {
  private static final long serialVersionUID = 1;

  /** Creates an exception for a clock that showed {@code reading}. */
  public ClockNotSetException(Instant reading) {
    super(
        "the system's clock shows "
            + reading
            + ", so no expiry can be set or judged; set the clock, or give the store another in its options");
  }
}
