package io.bloomery.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.crash.FailingHeap.Strike;
import io.bloomery.rig.Fixtures;
import io.bloomery.rig.QuietLog;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a short life of a store again and again, and each time throws an {@link OutOfMemoryError} at
 * another allocation: once, or from then on until the call returns. {@link ErrorTrial} has the
 * checks that follow.
 */
@ExtendWith(QuietLog.class)
class ErrorSweepTest {

  /** A trial takes milliseconds. Only one that waits for ever gets near this. */
  private static final int PATIENCE_SECONDS = 60;

  private final List<ExecutorService> threads = List.of(daemon(), daemon());
  private final BitSet reached = new BitSet();
  private final BitSet struck = new BitSet();
  private final List<AssertionError> faults = new ArrayList<>();
  private Method halves;
  private int strikes;

  /** A thread that hangs must not keep the JVM from ending. */
  private static ExecutorService daemon() {
    return Executors.newSingleThreadExecutor(
        task -> {
          Thread thread = new Thread(task, "error-sweep");
          thread.setDaemon(true);
          return thread;
        });
  }

  @AfterEach
  void endThreads() {
    threads.forEach(ExecutorService::shutdown);
  }

  @Test
  void anErrorAtAnyAllocationLeavesNoLockHeldAndLosesNothing() throws Exception {
    halves =
        new FailingHeapLoader()
            .loadClass(ErrorTrial.class.getName())
            .getMethod("halves", boolean.class);
    sweep(false);
    try (Recording recording = new Recording()) {
      recording.start(); // So that the making of events is struck too.
      sweep(true);
    }
    if (!faults.isEmpty()) {
      throw new AssertionError(
          faults.stream().map(Throwable::getMessage).collect(Collectors.joining("\n")),
          faults.get(0));
    }

    System.out.printf(
        "error sweep: %,d errors at %,d of the %,d sites reached%n",
        strikes, struck.cardinality(), reached.cardinality());
    assertThat(strikes).isPositive();
    assertThat(reached.stream().filter(site -> !struck.get(site))).as("sites missed").isEmpty();
  }

  private void sweep(boolean isSynced) throws Exception {
    run(isSynced, Strike.NONE); // The first life also allocates what a class needs only once.
    run(isSynced, Strike.NONE);
    int[] counts = FailingHeap.occurrences();
    for (int site = 0; site < counts.length; site++) {
      for (Strike strike : strikesAt(site, counts[site])) {
        reached.set(site);
        run(isSynced, strike);
      }
    }
  }

  private static List<Strike> strikesAt(int site, int count) {
    if (Fixtures.LONG || count <= 1) {
      return IntStream.range(0, 2 * count)
          .mapToObj(i -> new Strike(site, i / 2, i % 2 == 1))
          .toList();
    }
    return List.of(new Strike(site, (count - 1) / 2, true), new Strike(site, count - 1, false));
  }

  private void run(boolean isSynced, Strike strike) throws Exception {
    FailingHeap.plan(strike);
    List<?> parts = (List<?>) halves.invoke(null, isSynced);
    try {
      for (int i = 0; i < parts.size(); i++) {
        threads.get(i).submit((Runnable) parts.get(i)).get(PATIENCE_SECONDS, TimeUnit.SECONDS);
      }
    } catch (TimeoutException e) {
      throw new AssertionError("a call hangs after an error at " + strike, FailingHeap.thrown());
    } catch (ExecutionException e) {
      AssertionError fault = new AssertionError("after an error at " + strike, e.getCause());
      if (FailingHeap.thrown() != null) {
        fault.addSuppressed(FailingHeap.thrown());
      }
      faults.add(fault);
    }
    if (FailingHeap.thrown() != null) {
      strikes++;
      struck.set(strike.site());
    }
  }
}
