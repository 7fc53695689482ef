package io.bloomery.rig;

import io.bloomery.internal.engine.Environment;

/** Stands in for the timer, so that a test says when time-driven work is looked for. */
public final class ManualTicker implements Environment.Ticker {
  private Runnable task = () -> {};

  @Override
  public Runnable start(Runnable task) {
    this.task = task;
    return () -> this.task = () -> {};
  }

  public void tick() {
    task.run();
  }
}
