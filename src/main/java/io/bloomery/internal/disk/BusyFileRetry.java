package io.bloomery.internal.disk;

import io.bloomery.internal.base.Uninterruptibly;
import java.util.concurrent.TimeUnit;

/** Waits out another program's hold on a file. */
final class BusyFileRetry {
  /** The pauses double up to this one, and so add up to two seconds. */
  private static final long LAST_PAUSE_MILLIS = 1024;

  private BusyFileRetry() {}

  /** Runs {@code call} until it throws no {@link FileBusyException}, or the time is up. */
  static void retry(Runnable call) {
    for (long pause = 0; pause <= LAST_PAUSE_MILLIS; pause = Math.max(1, 2 * pause)) {
      try {
        call.run();
        return;
      } catch (FileBusyException e) {
        Uninterruptibly.sleep(TimeUnit.MILLISECONDS.toNanos(pause));
      }
    }
    call.run();
  }
}
