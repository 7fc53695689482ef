package io.bloomery.benchmarks.lived;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that stands still until it is moved. Safe for many threads. */
final class MovedClock implements InstantSource {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private final AtomicLong elapsedNanos = new AtomicLong();

  @Override
  public Instant instant() {
    return START.plusNanos(elapsedNanos.get());
  }

  void advance(Duration time) {
    elapsedNanos.addAndGet(time.toNanos());
  }
}
