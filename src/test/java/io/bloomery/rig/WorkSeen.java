package io.bloomery.rig;

import io.bloomery.internal.metrics.Counter;
import io.bloomery.internal.metrics.StoreFigures;
import io.bloomery.stats.Stats;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Collects the kinds of flush and merge that stores have done, to show that a sweep reached them.
 */
public final class WorkSeen {
  /** An early flush, a move, and every reason for a merge of sound tables. */
  public static final Set<Counter> EVERY_KIND =
      Set.copyOf(EnumSet.range(Counter.EARLY_FLUSHES, Counter.MERGES_FOR_NO_ROOM));

  private final Map<Counter, Long> underASnapshot = new EnumMap<>(Counter.class);

  public static long count(Stats stats, Counter counter) {
    return ((StoreFigures) stats).counts().get(counter);
  }

  /** Adds what a store did during a step at whose start and end it had a snapshot open. */
  public void add(Stats step) {
    for (Counter kind : EVERY_KIND) {
      if (count(step, kind) > 0) {
        underASnapshot.merge(kind, count(step, kind), Long::sum);
      }
    }
  }

  public Set<Counter> kinds() {
    return underASnapshot.keySet();
  }

  @Override
  public String toString() {
    return underASnapshot.toString().toLowerCase(Locale.ROOT);
  }
}
