package io.bloomery.internal.engine;

import java.util.Arrays;
import java.util.function.Consumer;

/** The tasks that one store has a ticker run. A task that fails is run again all the same. */
final class Ticks {
  private static final Runnable[] NONE = {};

  private Runnable[] stops = NONE;
  private final Consumer<Throwable> onFailure;

  Ticks(Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
  }

  synchronized void start(Environment.Ticker ticker, Runnable task) {
    // The room comes first, so that a full heap cannot leave a task that nothing stops.
    Runnable[] more = Arrays.copyOf(stops, stops.length + 1);
    more[stops.length] = ticker.start(() -> run(task));
    stops = more;
  }

  /** Runs a task once, now. */
  void run(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      try {
        onFailure.accept(e);
      } catch (RuntimeException | Error ignored) {
        // The report needs memory too, and the next tick matters more.
      }
    }
  }

  /** A second call does nothing. */
  void stop() {
    Runnable[] started;
    synchronized (this) {
      started = stops;
      stops = NONE;
    }
    for (Runnable stop : started) {
      stop.run();
    }
  }
}
