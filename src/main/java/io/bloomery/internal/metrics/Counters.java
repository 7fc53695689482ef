package io.bloomery.internal.metrics;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Exact totals that many threads add to without waiting for each other. */
public final class Counters {
  private static final int USUAL_REJECTIONS = 24;

  private final Map<Figure, LongAdder> totals = new EnumMap<>(Figure.class);
  private final Map<String, LongAdder> workByReason = new ConcurrentHashMap<>();

  /**
   * Gets, by how many filters rejected each. That gives two totals for one atomic addition, which
   * is all that a rejected miss pays for being counted.
   */
  private final LongAdder[] getsByRejections = new LongAdder[USUAL_REJECTIONS];

  public Counters() {
    for (Figure counter : Figure.COUNTERS) {
      totals.put(counter, new LongAdder());
    }
    Arrays.setAll(getsByRejections, rejections -> new LongAdder());
  }

  public LongAdder total(Figure counter) {
    return requireNonNull(totals.get(counter));
  }

  public void add(Figure counter, long amount) {
    total(counter).add(amount);
  }

  /** Counts a flush or a merge by why it was done. */
  public void addWork(String reason) {
    workByReason.computeIfAbsent(reason, first -> new LongAdder()).increment();
  }

  public void addGet(int rejections) {
    if (rejections < USUAL_REJECTIONS) {
      getsByRejections[rejections].increment();
    } else {
      add(Figure.GETS, 1);
      add(Figure.FILTER_REJECTIONS, rejections);
    }
  }

  public Map<String, Long> readWork() {
    Map<String, Long> work = new TreeMap<>();
    workByReason.forEach((reason, total) -> work.put(reason, total.sum()));
    return work;
  }

  /** A check that a filter passed was counted as it happened. The rejections are added here. */
  public Map<Figure, Long> read() {
    Map<Figure, Long> counts = new EnumMap<>(Figure.class);
    totals.forEach((counter, total) -> counts.put(counter, total.sum()));
    for (int rejections = 0; rejections < USUAL_REJECTIONS; rejections++) {
      long gets = getsByRejections[rejections].sum();
      counts.merge(Figure.GETS, gets, Long::sum);
      counts.merge(Figure.FILTER_REJECTIONS, gets * rejections, Long::sum);
    }
    counts.merge(
        Figure.FILTER_CHECKS, counts.getOrDefault(Figure.FILTER_REJECTIONS, 0L), Long::sum);
    return counts;
  }
}
