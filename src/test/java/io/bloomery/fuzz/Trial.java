package io.bloomery.fuzz;

import com.sun.management.ThreadMXBean;
import io.bloomery.error.CorruptionException;
import io.bloomery.error.NewerFormatException;
import java.lang.management.ManagementFactory;
import java.util.function.Supplier;

/** One reading of one file: lets the permitted refusals pass, and measures what is allocated. */
final class Trial {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private long largestAllocation;
  private int refusals;

  static Trial of(Format format, byte[] file) {
    Trial trial = new Trial();
    format.read(file, trial);
    return trial;
  }

  /** Returns the result of {@code step}, or null if it refused the file in a permitted way. */
  <T> T step(Supplier<T> step) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    try {
      return step.get();
    } catch (CorruptionException | NewerFormatException refused) {
      refusals++;
      return null;
    } finally {
      long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
      largestAllocation = Math.max(largestAllocation, allocated);
    }
  }

  /** Returns the most bytes that any one step allocated. */
  long largestAllocation() {
    return largestAllocation;
  }

  int refusals() {
    return refusals;
  }
}
