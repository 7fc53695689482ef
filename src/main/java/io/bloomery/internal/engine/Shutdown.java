package io.bloomery.internal.engine;

/**
 * The steps of a close, each of which runs whatever the earlier ones throw. They are gathered at
 * the open, so that a close can reach the last of them even when there is no memory left.
 */
final class Shutdown {
  private final Runnable[] steps;

  Shutdown(Runnable... steps) {
    this.steps = steps;
  }

  /** Runs every step in order, and then throws the first failure, if any. */
  void run() {
    runFrom(0);
  }

  private void runFrom(int step) {
    if (step == steps.length) {
      return;
    }
    try {
      steps[step].run();
    } catch (RuntimeException | Error first) {
      try {
        runFrom(step + 1);
      } catch (RuntimeException | Error later) {
        // A JVM that is out of memory throws the same error again, which cannot suppress itself.
        if (!later.equals(first)) {
          first.addSuppressed(later);
        }
      }
      throw first;
    }
    runFrom(step + 1);
  }
}
