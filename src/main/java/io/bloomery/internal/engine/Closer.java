package io.bloomery.internal.engine;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.base.Uninterruptibly;
import io.bloomery.internal.schedule.Scheduler;
import io.bloomery.internal.version.Health;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of a close once, whoever calls and whatever fails. They are gathered at the open,
 * so that a close reaches the last of them even when no memory is left.
 */
final class Closer {
  private final Path path;
  private final Health health;
  private final Scheduler scheduler;
  private final Runnable[] steps;
  private final Runnable[] threadEndingSteps;

  /** The thread whose turn it is. Guarded by this object. */
  private @Nullable Thread owner;

  Closer(
      Path path,
      Health health,
      Scheduler scheduler,
      Runnable[] steps,
      Runnable[] threadEndingSteps) {
    this.path = path;
    this.health = health;
    this.scheduler = scheduler;
    this.steps = steps;
    this.threadEndingSteps = threadEndingSteps;
  }

  void close() {
    if (!takeTurn()) {
      return;
    }
    try {
      if (health.isOpen()) {
        runAll(steps, 0);
        Diagnostics.debug(() -> "closed the store in " + path);
      }
    } finally {
      endTurn(); // First, since one of the threads may be calling this too.
      runAll(threadEndingSteps, 0);
    }
  }

  /** Returns false if the running close waits for this thread, as for a log handler in a job. */
  private synchronized boolean takeTurn() {
    while (owner != null) {
      if (owner.equals(Thread.currentThread()) || scheduler.isWorkingHere()) {
        return false;
      }
      Uninterruptibly.waitOn(this);
    }
    owner = Thread.currentThread();
    return true;
  }

  private synchronized void endTurn() {
    owner = null;
    notifyAll();
  }

  /** Runs each step whatever the earlier ones throw, and then throws the first failure, if any. */
  private static void runAll(Runnable[] steps, int from) {
    if (from == steps.length) {
      return;
    }
    try {
      steps[from].run();
    } catch (RuntimeException | Error first) {
      try {
        runAll(steps, from + 1);
      } catch (RuntimeException | Error later) {
        // A JVM that is out of memory throws the same error again, which cannot suppress itself.
        if (!later.equals(first)) {
          first.addSuppressed(later);
        }
      }
      throw first;
    }
    runAll(steps, from + 1);
  }
}
