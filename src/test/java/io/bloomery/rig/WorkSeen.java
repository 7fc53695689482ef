package io.bloomery.rig;

import io.bloomery.internal.compaction.Compaction;
import io.bloomery.internal.metrics.StoreFigures;
import io.bloomery.stats.Stats;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Collects the kinds of flush and merge that stores have done, to show that a sweep reached them.
 */
public final class WorkSeen {
  /** An early flush, and every reason for a merge, whichever those are. */
  public static final Set<String> EVERY_KIND =
      Stream.concat(
              Stream.of("early flush"),
              Stream.of(Compaction.Reason.values()).map(Compaction.Reason::words))
          .collect(Collectors.toUnmodifiableSet());

  private final Map<String, Long> underASnapshot = new TreeMap<>();

  /** Adds what a store did during a step at whose start and end it had a snapshot open. */
  public void add(Stats step) {
    ((StoreFigures) step)
        .work()
        .forEach(
            (kind, count) -> {
              if (count > 0) {
                underASnapshot.merge(kind, count, Long::sum);
              }
            });
  }

  public Set<String> kinds() {
    return underASnapshot.keySet();
  }

  @Override
  public String toString() {
    return underASnapshot.toString();
  }
}
