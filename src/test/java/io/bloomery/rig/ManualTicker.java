package io.bloomery.rig;

import io.bloomery.internal.engine.Environment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands in for the timer, so that a test says when time-driven work is looked for. */
public final class ManualTicker implements Environment.Ticker {
  private final List<Runnable> tasks = new CopyOnWriteArrayList<>();

  @Override
  public Runnable start(Runnable task) {
    tasks.add(task);
    return () -> tasks.remove(task);
  }

  public void tick() {
    tasks.forEach(Runnable::run);
  }

  /** Lets a whole tick pass with no write, after which a store is at rest. */
  public void rest() {
    tick();
    tick();
  }
}
