package io.bloomery.benchmarks.yardstick;

import io.bloomery.benchmarks.report.Measure;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Times several jobs in one JVM. They take turns in short rounds, so that a machine whose speed
 * drifts slows all alike. As many rounds as are timed come first, to warm up.
 */
public record Rounds(int iterations, int millis) {
  private static final int CALLS_PER_CLOCK_READ = 100;

  /** Returns the rounds of a full run, or of a quick one. */
  public static Rounds of(boolean quick) {
    return quick ? new Rounds(3, 100) : new Rounds(9, 300);
  }

  /** Returns the same time in more turns, for jobs so close that drift could hide the gap. */
  public Rounds splitInto(int parts) {
    return new Rounds(iterations * parts, millis / parts);
  }

  /** Returns the nanoseconds of one call of each job. */
  public List<Measure> time(List<Runnable> jobs) {
    return timeOn(jobs.stream().map(List::of).toList());
  }

  /**
   * Each job has a call for each of its threads. Returns the elapsed nanoseconds, divided by all
   * their calls.
   */
  public List<Measure> timeOn(List<List<Runnable>> jobs) {
    double[][] nanos = new double[jobs.size()][2 * iterations];
    for (int round = 0; round < 2 * iterations; round++) {
      for (int job = 0; job < jobs.size(); job++) {
        nanos[job][round] = nanosEach(jobs.get(job));
      }
    }
    return Stream.of(nanos)
        .map(all -> Measure.of(Arrays.copyOfRange(all, iterations, all.length)))
        .toList();
  }

  private double nanosEach(List<Runnable> threads) {
    long start = System.nanoTime();
    long end = start + TimeUnit.MILLISECONDS.toNanos(millis);
    List<CompletableFuture<Long>> others =
        threads.stream()
            .skip(1)
            .map(
                call ->
                    CompletableFuture.supplyAsync(
                        () -> callsUntil(end, call), task -> new Thread(task).start()))
            .toList();
    long calls =
        callsUntil(end, threads.get(0)) + others.stream().mapToLong(CompletableFuture::join).sum();
    return (double) (System.nanoTime() - start) / calls;
  }

  private static long callsUntil(long end, Runnable call) {
    long calls = 0;
    do {
      for (int i = 0; i < CALLS_PER_CLOCK_READ; i++) {
        call.run();
      }
      calls += CALLS_PER_CLOCK_READ;
    } while (System.nanoTime() - end < 0);
    return calls;
  }
}
