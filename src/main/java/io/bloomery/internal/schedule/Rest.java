package io.bloomery.internal.schedule;

import io.bloomery.internal.version.Timeline;

/**
 * Knows whether the writers have paused. They have if a whole tick has passed with no write, or if
 * a load has just ended with a call of {@code flush()}. Safe for many threads.
 */
final class Rest {
  /** A load has filled at least this many memtables since the last call of {@code flush()}. */
  private static final int FLUSHES_OF_A_LOAD = 4;

  private final Timeline timeline;
  private long sequenceAtTick = -1;
  private long flushesAtCall;
  private volatile long restingAt = -1;

  Rest(Timeline timeline) {
    this.timeline = timeline;
  }

  boolean hasBegun() {
    return restingAt == timeline.visibleSequence();
  }

  synchronized void tick() {
    long sequence = timeline.visibleSequence();
    if (sequence == sequenceAtTick) {
      restingAt = sequence;
    }
    sequenceAtTick = sequence;
  }

  /** Hears of a call of {@code flush()}, and how many flushes the store has done in all. */
  synchronized void flushCalled(long flushes) {
    if (flushes - flushesAtCall > FLUSHES_OF_A_LOAD) {
      restingAt = timeline.visibleSequence();
    }
    flushesAtCall = flushes;
  }
}
