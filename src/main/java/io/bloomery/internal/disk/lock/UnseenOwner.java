package io.bloomery.internal.disk.lock;

import io.bloomery.internal.base.Uninterruptibly;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Waits for an owner that this process cannot see, such as one in another container. Its lock is
 * free, so it has either ended or dropped the lock within the last second.
 */
final class UnseenOwner {
  /** Long enough for a running owner to take its lock again. */
  private static final long RENEWAL_NANOS = 1_500_000_000;

  /** A restart opens all the stores of the killed process, and should wait only once for that. */
  private static final long VERDICT_NANOS = TimeUnit.SECONDS.toNanos(10);

  /**
   * An owner that gave no sign of life, and when that was last relied on. One that had only closed
   * that store has {@link LockOwner#line another line} in its others by the end of the wait.
   */
  private record Verdict(String process, long nanoTime) {}

  private static volatile @Nullable Verdict ended;

  private UnseenOwner() {}

  /**
   * Returns false if {@code process} is running and has its lock back. Otherwise it writes no more,
   * and {@code file} is locked as before.
   */
  static boolean outwait(String process, LockFile file, boolean shared) throws IOException {
    Verdict last = ended;
    boolean isKnown =
        last != null
            && last.process.equals(process)
            && System.nanoTime() - last.nanoTime < VERDICT_NANOS;
    String line = file.text();
    if (!isKnown) {
      file.unlock();
      Uninterruptibly.sleep(RENEWAL_NANOS);
      if (!file.tryLock(shared)) {
        return false;
      }
      // It may have dropped the lock once more. Then it now fails to get it, and clears its line.
      file.openGate();
      Uninterruptibly.sleep(RENEWAL_NANOS);
    }
    if (line.equals(file.text())) {
      ended = new Verdict(process, System.nanoTime());
    }
    return true;
  }
}
