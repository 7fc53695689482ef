package io.bloomery.crash;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Counts the allocations of the classes that {@link FailingHeapLoader} has loaded, and fails a
 * chosen one. A site is a place in the code that allocates. For one thread at a time.
 */
@SuppressWarnings("StaticAssignmentOfThrowable") // Instrumented code can reach only a static.
public final class FailingHeap {
  /** The allocation that is the site's {@code occurrence}, from 0, fails. */
  public record Strike(int site, int occurrence, boolean lasts) {
    /** Strikes nothing, for a run that only counts. */
    public static final Strike NONE = new Strike(-1, 0, false);

    @Override
    public String toString() {
      return "%s, occurrence %d, %s"
          .formatted(
              site < 0 ? "nowhere" : SITES.get(site),
              occurrence,
              lasts ? "until the call returns" : "once");
    }
  }

  private static final int MAX_SITES = 1 << 14;
  private static final List<String> SITES = new ArrayList<>();
  private static final int[] OCCURRENCES = new int[MAX_SITES];

  private static Strike strike = Strike.NONE;
  private static boolean isWatching;
  private static OutOfMemoryError thrown;

  private FailingHeap() {}

  static int newSite(String name) {
    SITES.add(name);
    return SITES.size() - 1;
  }

  /** Starts the count anew. */
  public static void plan(Strike next) {
    Arrays.fill(OCCURRENCES, 0, SITES.size(), 0);
    strike = next;
    thrown = null;
  }

  /** Runs {@code call}. Allocations outside such a call are not counted, and never fail. */
  public static void during(Runnable call) {
    isWatching = true;
    try {
      call.run();
    } finally {
      isWatching = false;
    }
  }

  /** Returns the error, or null if the strike has not come yet. */
  public static OutOfMemoryError thrown() {
    return thrown;
  }

  /** Returns how often each site has allocated under the last plan. */
  static int[] occurrences() {
    return Arrays.copyOf(OCCURRENCES, SITES.size());
  }

  /**
   * Called by every site. It throws the same error each time, as a JVM with no memory left does.
   */
  public static void allocate(int site) {
    if (!isWatching) {
      return;
    }
    boolean isChosen = OCCURRENCES[site]++ == strike.occurrence && site == strike.site;
    if ((isChosen || (thrown != null && strike.lasts)) && !isInitializingAClass()) {
      if (thrown == null) {
        thrown = new OutOfMemoryError("a planned failure");
      }
      throw thrown;
    }
  }

  /** A class whose initializer has thrown is lost to every later trial. */
  private static boolean isInitializingAClass() {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
  }
}
