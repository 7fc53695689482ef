package io.bloomery.internal.metrics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps short stalls from flooding a recording. A slowed writer stalls up to 2,000 times a second,
 * and a threshold would hide all of that. So in each tick the first stall of a kind is recorded at
 * once, and the short ones after it as one sum. Safe for many threads.
 */
final class StallSums {
  /** The threshold that the JDK's default settings have for a thread that waits. */
  private static final long LONG_NANOS = 20_000_000;

  private final Set<String> seen = new HashSet<>();
  private final Map<String, StoreEvent.Stall> sums = new HashMap<>();

  /** Takes a stall that has just ended into a sum, or returns false if it is to stand alone. */
  synchronized boolean absorbs(StoreEvent.Stall stall) {
    String kind = stall.reason + stall.stopped;
    if (seen.add(kind) || stall.timeStalled >= LONG_NANOS) {
      return false;
    }
    StoreEvent.Stall sum = sums.putIfAbsent(kind, stall);
    if (sum == null) {
      stall.end();
    } else {
      sum.stalls++;
      sum.timeStalled += stall.timeStalled;
      sum.end(); // It lasts from the start of its first stall to the end of its last.
    }
    return true;
  }

  void commitAll() {
    for (StoreEvent.Stall sum : takeAll()) {
      sum.commit();
    }
  }

  private synchronized List<StoreEvent.Stall> takeAll() {
    List<StoreEvent.Stall> all = new ArrayList<>(sums.values());
    sums.clear();
    seen.clear();
    return all;
  }
}
