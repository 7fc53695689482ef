package io.bloomery.internal.metrics;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** Exact totals that many threads add to without waiting for each other. */
public final class Counters {
  private static final int USUAL_REJECTIONS = 24;

  private final Map<Counter, LongAdder> totals = new EnumMap<>(Counter.class);

  /**
   * Gets, by how many filters rejected each. That gives two totals for one atomic addition, which
   * is all that a rejected miss pays for being counted.
   */
  private final LongAdder[] getsByRejections = new LongAdder[USUAL_REJECTIONS];

  public Counters() {
    for (Counter counter : Counter.values()) {
      totals.put(counter, new LongAdder());
    }
    Arrays.setAll(getsByRejections, rejections -> new LongAdder());
  }

  public void add(Counter counter, long amount) {
    requireNonNull(totals.get(counter)).add(amount);
  }

  void addGet(int rejections) {
    if (rejections < USUAL_REJECTIONS) {
      getsByRejections[rejections].increment();
    } else {
      add(Counter.GETS, 1);
      add(Counter.FILTER_REJECTIONS, rejections);
    }
  }

  public Map<Counter, Long> read() {
    Map<Counter, Long> counts = new EnumMap<>(Counter.class);
    totals.forEach((counter, total) -> counts.put(counter, total.sum()));
    for (int rejections = 0; rejections < USUAL_REJECTIONS; rejections++) {
      long gets = getsByRejections[rejections].sum();
      counts.merge(Counter.GETS, gets, Long::sum);
      counts.merge(Counter.FILTER_REJECTIONS, gets * rejections, Long::sum);
    }
    return counts;
  }
}
