package io.bloomery.benchmarks.writing;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.yardstick.Machine;
import java.io.File;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** One run of a use on an empty store, and what it has measured. */
final class Sample {

  private static final long MILLIS_BETWEEN_LOOKS = 100;

  private final Engine engine;
  private final Path folder;
  private final Use use;
  private final int rows;

  double nanosPerStep;
  long bytesWritten;
  long space;

  // Written by the watching thread, and read after its end.
  long mostSpace;
  int mostRuns;

  /** Runs the use, until the store is at rest. */
  Sample(Engine engine, Path folder, Use use, int rows) {
    this.engine = engine;
    this.folder = folder;
    this.use = use;
    this.rows = rows;
    Writer writer = new Writer(engine, use.kind, rows);
    if (use.isOnLoadedStore()) {
      repeat(0, rows, writer::put);
      engine.settle();
    }
    CompletableFuture<Void> end = new CompletableFuture<>();
    CompletableFuture<Void> watcher = onNewThread(() -> watchUntil(end));
    try {
      long bytesBefore = Machine.bytesWritten();
      long start = System.nanoTime();
      write(writer);
      engine.settle();
      nanosPerStep = (double) (System.nanoTime() - start) / use.steps(rows);
      bytesWritten = Machine.bytesWritten() - bytesBefore;
    } finally {
      end.complete(null);
      watcher.join();
    }
    space = space();
    writer.checkAll();
  }

  private void write(Writer writer) {
    int steps = use.steps(rows);
    switch (use) {
      case TWO -> {
        CompletableFuture<Void> other =
            onNewThread(() -> repeat(steps / 2, steps, new Writer(engine, use.kind, rows)::put));
        try {
          repeat(0, steps / 2, writer::put);
        } finally {
          other.join();
        }
      }
      case DEDUPLICATE -> repeat(0, steps, writer::putIfNew);
      case UPDATE -> repeat(0, steps, step -> writer.update());
      case BROWSE -> repeat(0, steps, step -> writer.browse());
      default -> repeat(0, steps, writer::put);
    }
  }

  private void watchUntil(CompletableFuture<Void> end) {
    do {
      end.copy().completeOnTimeout(null, MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS).join();
      mostSpace = Math.max(mostSpace, space());
      mostRuns = Math.max(mostRuns, engine.runs());
    } while (!end.isDone());
  }

  /** Returns the bytes of all files in the folder. One that is deleted meanwhile counts as 0. */
  private long space() {
    File[] files = Objects.requireNonNull(folder.toFile().listFiles(), "the folder is gone");
    return Stream.of(files).mapToLong(File::length).sum();
  }

  private static void repeat(int from, int to, IntConsumer step) {
    for (int number = from; number < to; number++) {
      step.accept(number);
    }
  }

  private static CompletableFuture<Void> onNewThread(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }
}
