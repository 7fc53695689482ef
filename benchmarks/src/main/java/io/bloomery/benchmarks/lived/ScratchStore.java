package io.bloomery.benchmarks.lived;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.yardstick.Stores;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** An open store, whose folder is deleted at the close. */
record ScratchStore(Engine engine, Path folder) implements AutoCloseable {
  private static final long POLL_NANOS = 2_000_000;
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** Returns the bytes of all files in the folder. One that is deleted meanwhile counts as 0. */
  long space() {
    File[] files = Objects.requireNonNull(folder.toFile().listFiles(), "the folder is gone");
    return Stream.of(files).mapToLong(File::length).sum();
  }

  /** Returns once no background work has been pending for {@code quiet}. It asks for none. */
  void awaitIdle(Duration quiet) {
    long start = System.nanoTime();
    long lastBusy = start;
    while (true) {
      long now = System.nanoTime();
      if (engine.backgroundWorkPending()) {
        lastBusy = now;
      } else if (now - lastBusy >= quiet.toNanos()) {
        return;
      }
      if (lastBusy - start > PATIENCE.toNanos()) {
        throw new IllegalStateException(
            "work is still pending after " + PATIENCE.toMinutes() + " minutes");
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  /** Flushes, and waits for the compactions that follow. */
  void settle(Duration quiet) {
    engine.flush();
    awaitIdle(quiet);
  }

  @Override
  public void close() {
    try {
      engine.close();
    } finally {
      Stores.delete(folder);
    }
  }
}
