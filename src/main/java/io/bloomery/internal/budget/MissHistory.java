package io.bloomery.internal.budget;

import static java.util.Objects.requireNonNull;

import io.bloomery.internal.table.Table;
import io.bloomery.internal.table.TableTraffic;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.internal.version.Tree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Estimates the share of missing keys that reach each table, from its recent traffic. For one
 * thread at a time.
 */
final class MissHistory {
  /** A new table starts as if this many misses had reached it at the even rate. */
  private static final double PRIOR_MISSES = 4.0 * TableTraffic.SAMPLE_ONE_IN;

  /** A quiet table counts for a tenth of its even rate, so it loses about three columns at most. */
  private static final double FLOOR = 0.1;

  private static final class Seen {
    long counted;

    /** The misses that reached the table, and all misses during its life. Both fade alike. */
    double reached;

    double offered;
  }

  private Map<Table, Seen> history = new HashMap<>();

  /**
   * Takes in the traffic since the last call, and returns a rate for each of {@link Tree#tables}.
   * The past fades with traffic and not with time, by 1/e in {@code memory} misses.
   */
  double[] rates(Tree tree, double memory) {
    Map<Table, Seen> current = new HashMap<>();
    Map<Table, Long> arrived = new HashMap<>();
    // A miss asks one table of each run at most, so the busiest run has seen about all of them.
    long misses = 0;
    for (SortedRun run : tree.runs()) {
      long inRun = 0;
      for (Table table : run.tables()) {
        Seen seen = history.getOrDefault(table, new Seen());
        long count = table.traffic().misses() - seen.counted;
        seen.counted += count;
        inRun += count;
        current.put(table, seen);
        arrived.put(table, count);
      }
      misses = Math.max(misses, inRun);
    }
    history = current;

    double kept = Math.exp(-misses / memory);
    List<Table> tables = tree.tables();
    double[] rates = EvenMisses.rates(tree);
    for (int i = 0; i < rates.length; i++) {
      Seen seen = requireNonNull(current.get(tables.get(i)));
      seen.reached = seen.reached * kept + arrived.getOrDefault(tables.get(i), 0L);
      seen.offered = seen.offered * kept + misses;
      double even = rates[i];
      rates[i] =
          (seen.reached + PRIOR_MISSES) / (seen.offered + PRIOR_MISSES / even) + FLOOR * even;
    }
    return rates;
  }

  void clear() {
    history.clear();
  }
}
