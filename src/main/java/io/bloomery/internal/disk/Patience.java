package io.bloomery.internal.disk;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Waits out another program's hold on a file. */
final class Patience {
  /** The pauses double up to this one, and so add up to two seconds. */
  private static final long LAST_PAUSE_MILLIS = 1024;

  private Patience() {}

  /** Runs {@code call} until it throws no {@link FileBusyException}, or the time is up. */
  static void retry(Runnable call) {
    for (long pause = 0; pause <= LAST_PAUSE_MILLIS; pause = Math.max(1, 2 * pause)) {
      try {
        call.run();
        return;
      } catch (FileBusyException e) {
        sleep(pause);
      }
    }
    call.run();
  }

  /** An interrupt is kept for later. */
  static void sleep(long millis) {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    boolean interrupted = false;
    while (end - System.nanoTime() > 0) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(end - System.nanoTime());
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
