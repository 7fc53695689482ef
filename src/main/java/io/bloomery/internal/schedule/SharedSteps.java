package io.bloomery.internal.schedule;

import io.bloomery.internal.base.Diagnostics;
import io.bloomery.internal.base.Uninterruptibly;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one job, which its thread may share with helpers. The thread takes step after step
 * itself, so it never waits for a helper that has not begun.
 */
final class SharedSteps {
  /** Where a job gets help, and whether it may have some now. */
  record Help(Executor executor, BooleanSupplier isAllowed) {
    static final Help NONE = new Help(Runnable::run, () -> false);
  }

  /** With the job's own thread, one can wait for a sync while two keep the processor busy. */
  private static final int HELPERS = 2;

  private final List<Runnable> steps;

  // Guarded by this object.
  private int next;
  private int busyHelpers;
  private @Nullable Throwable helpersFailure;

  SharedSteps(List<Runnable> steps) {
    this.steps = steps;
  }

  /** Returns when all steps are done. If one throws, so does this, once no other is running. */
  void run(Help help) {
    try {
      boolean hasAsked = false;
      for (Runnable step = take(); step != null; step = take()) {
        if (!hasAsked && hasMore() && help.isAllowed.getAsBoolean()) {
          hasAsked = true;
          ask(help.executor);
        }
        step.run();
      }
    } finally {
      stop();
    }
    throwHelpersFailure();
  }

  private void ask(Executor executor) {
    try {
      for (int i = 0; i < HELPERS; i++) {
        executor.execute(this::help);
      }
    } catch (RuntimeException | Error e) {
      Diagnostics.debug("the executor refused to help with a merge", e);
    }
  }

  private void help() {
    synchronized (this) {
      busyHelpers++;
    }
    Throwable failure = null;
    try {
      for (Runnable step = take(); step != null; step = take()) {
        step.run();
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    synchronized (this) {
      helpersFailure = helpersFailure == null ? failure : helpersFailure;
      busyHelpers--;
      notifyAll();
    }
  }

  private synchronized boolean hasMore() {
    return next < steps.size() && helpersFailure == null;
  }

  private synchronized @Nullable Runnable take() {
    return hasMore() ? steps.get(next++) : null;
  }

  private synchronized void stop() {
    next = steps.size();
    while (busyHelpers > 0) {
      Uninterruptibly.waitOn(this);
    }
  }

  private synchronized void throwHelpersFailure() {
    if (helpersFailure instanceof Error error) {
      throw error;
    } else if (helpersFailure instanceof RuntimeException exception) {
      throw exception;
    }
  }
}
