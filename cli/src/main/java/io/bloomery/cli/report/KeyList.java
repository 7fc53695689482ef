package io.bloomery.cli.report;

import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.ToolException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * The keys that a report looks up: the start of a longer list, if that had to be cut.
 *
 * @param origin where they are from, such as "from typos.txt"
 * @param cut a sentence on the keys that were left out, if any were
 */
record KeyList(List<byte[]> keys, String origin, Optional<String> cut) {
  static final int MAX_BYTES = 16 << 20;

  private static final int MAX_KEYS = 100_000;
  private static final int MIN_KEYS = 100;

  /** A lookup takes a step for each run, so this bounds the time on a store with very many. */
  private static final int MAX_STEPS = 1_000_000;

  /** The keys that are left out are counted only so far, since a pipe may have no end. */
  private static final int COUNTED_TIMES_THE_LIMITS = 10;

  /** Takes as many keys as a report on a store with so many runs can afford. */
  static KeyList firstOf(Iterator<byte[]> given, String origin, int runs) {
    int most = Math.min(MAX_KEYS, Math.max(MIN_KEYS, MAX_STEPS / Math.max(1, runs)));
    List<byte[]> keys = new ArrayList<>();
    for (long bytes = 0; keys.size() < most && bytes < MAX_BYTES && given.hasNext(); ) {
      byte[] key = given.next();
      keys.add(key);
      bytes += key.length;
    }
    if (!given.hasNext()) {
      return new KeyList(keys, origin, Optional.empty());
    }
    String limit =
        keys.size() < most
            ? "a report stops at " + Figures.bytes(MAX_BYTES) + " of keys"
            : most < MAX_KEYS
                ? "a report takes no more on a store of " + Figures.count(runs, "run")
                : "a report takes no more";
    String cut =
        "Only the first %s of %s keys were looked up: %s. 'bloomery compare' takes them all."
            .formatted(Figures.count(keys.size()), countAll(keys.size(), given), limit);
    return new KeyList(keys, origin, Optional.of(cut));
  }

  private static String countAll(long taken, Iterator<byte[]> rest) {
    long count = taken;
    long bytes = 0;
    try {
      while (rest.hasNext()) {
        if (count >= COUNTED_TIMES_THE_LIMITS * MAX_KEYS
            || bytes >= COUNTED_TIMES_THE_LIMITS * MAX_BYTES) {
          return "over " + Figures.count(count);
        }
        bytes += rest.next().length;
        count++;
      }
      return Figures.count(count);
    } catch (ToolException badRow) {
      return "at least " + Figures.count(count); // A row that is not looked up does no harm.
    }
  }

  /** For keys that the report made up, of which nobody misses any. */
  KeyList withoutCut() {
    return new KeyList(keys, origin, Optional.empty());
  }
}
