package io.bloomery.cli.lesson;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bloomery.WriteBatch;
import io.bloomery.options.Options;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Reads, writes and space against each other: the "RUM conjecture" of Athanassoulis and others,
 * 2016.
 */
final class CompactionLesson {
  private static final int KEYS = 10_000;
  private static final int FLUSHES = 40;
  private static final int PUTS_PER_FLUSH = 1_000;
  private static final int VALUE_BYTES = 100;

  /** Just large enough for the puts of one flush. */
  private static final int MEMTABLE_BYTES = 256 << 10;

  private enum Policy {
    NEVER("no merging"),
    OURS("Bloomery's"),
    ALWAYS("one run");

    final String title;

    Policy(String title) {
      this.title = title;
    }
  }

  /** Sums over the moments after each flush. */
  private static final class Costs {
    double runs;
    double readsWithFilters;
    double readsWithout;
    double tableBytes;
    double timesWritten;
  }

  private CompactionLesson() {}

  static void teach(Board board) {
    board.say(
        """
        %,d puts go to %,d keys at random, so most of them overwrite a row. The memtable is flushed
        %d times. One store never merges, one merges as Bloomery does by default, and one merges
        everything into one run after each flush. The figures are means over the whole load.""",
        FLUSHES * PUTS_PER_FLUSH, KEYS, FLUSHES);
    Map<Policy, Costs> costs = new EnumMap<>(Policy.class);
    for (Policy policy : Policy.values()) {
      Costs measured = new Costs();
      TwinStores.with(
          Options.builder()
              .memtableBytes(MEMTABLE_BYTES)
              .tableBytes(MEMTABLE_BYTES)
              .autoCompaction(policy == Policy.OURS),
          stores -> load(stores, policy, measured));
      costs.put(policy, measured);
    }
    double liveBytes = requireNonNull(costs.get(Policy.ALWAYS)).tableBytes;
    Results results =
        new Results("policies")
            .text("Merging")
            .decimal("Runs")
            .ratio("Reads")
            .ratio("With filters")
            .ratio("Writes")
            .ratio("Space");
    costs.forEach(
        (policy, cost) ->
            results.row(
                policy.title,
                cost.runs / FLUSHES,
                cost.readsWithout / FLUSHES,
                cost.readsWithFilters / FLUSHES,
                cost.timesWritten,
                cost.tableBytes / liveBytes));
    board.show(results);
    board.say(
        """
        Reads    the blocks that a miss reads with no filters, and then with them: read amplification
        Writes   the bytes written to tables, for each byte that was flushed: write amplification
        Space    the bytes in tables, for each byte of live rows: space amplification""");
    board.say(
        """
        No store wins all three: merging pays for fewer reads and less space with more writes.
        Filters take most of the reads out of that trade, so a store that has them can merge less.""");
  }

  private static void load(TwinStores stores, Policy policy, Costs costs) {
    Random random = new Random(1996);
    for (int flush = 0; flush < FLUSHES; flush++) {
      WriteBatch puts = new WriteBatch();
      keys(random, PUTS_PER_FLUSH, "").forEach(key -> puts.put(key, new byte[VALUE_BYTES]));
      stores.change(
          store -> {
            store.write(puts);
            if (policy == Policy.ALWAYS) {
              store.compact();
            } else {
              store.flush();
            }
          });
      List<byte[]> missing = keys(random, 100, "?");
      costs.readsWithFilters += stores.readsPerMiss(true, missing);
      costs.readsWithout += stores.readsPerMiss(false, missing);
      costs.runs += stores.stats().sortedRuns();
      costs.tableBytes += (double) stores.stats().tableBytes();
    }
    costs.timesWritten =
        1 + (double) stores.stats().compactionBytesWritten() / stores.stats().flushBytesWritten();
  }

  private static List<byte[]> keys(Random random, int count, String suffix) {
    return random
        .ints(count, 0, KEYS)
        .mapToObj(number -> ("key" + number + suffix).getBytes(UTF_8))
        .toList();
  }
}
