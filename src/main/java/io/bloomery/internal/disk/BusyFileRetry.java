package io.bloomery.internal.disk;

import io.bloomery.internal.base.Uninterruptibly;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Waits out another program's hold on a file. Each pause is twice as long as the last. */
public enum BusyFileRetry {
  /** Two seconds in all, for a step that must happen. */
  PATIENT(1024),

  /** Three milliseconds, for one that can be left for later. */
  BRIEF(2);

  private final long lastPauseMillis;

  BusyFileRetry(long lastPauseMillis) {
    this.lastPauseMillis = lastPauseMillis;
  }

  /** Runs {@code call} until it throws no {@link FileBusyException}, or the time is up. */
  public <T> T get(Supplier<T> call) {
    for (long pause = 0; pause <= lastPauseMillis; pause = Math.max(1, 2 * pause)) {
      try {
        return call.get();
      } catch (FileBusyException e) {
        Uninterruptibly.sleep(TimeUnit.MILLISECONDS.toNanos(pause));
      }
    }
    return call.get();
  }

  void run(Runnable call) {
    get(
        () -> {
          call.run();
          return true;
        });
  }
}
