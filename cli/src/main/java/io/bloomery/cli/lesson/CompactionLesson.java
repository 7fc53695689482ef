package io.bloomery.cli.lesson;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.cli.inspect.WorkLog;
import io.bloomery.cli.text.Figures;
import io.bloomery.internal.version.SortedRun;
import io.bloomery.options.Compression;
import io.bloomery.options.FilterPolicy;
import io.bloomery.options.Options;
import io.bloomery.stats.Stats;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Merges as they happen, and then reads, writes and space against each other: the "RUM conjecture"
 * of Athanassoulis and others, 2016.
 */
final class CompactionLesson {
  /** Just large enough for the puts of one flush. */
  private static final int MEMTABLE_BYTES = 256 << 10;

  private static final int PUTS_PER_FLUSH = 1_000;
  private static final int VALUE_BYTES = 100;
  private static final int BYTES_PER_SQUARE = 20 << 10;

  private static final int WATCHED_KEYS = 3_000;
  private static final int WATCHED_FLUSHES = 7;

  private static final int KEYS = 20_000;
  private static final int FLUSHES = 40;
  private static final int MISSES_PER_FLUSH = 500;

  private enum Policy {
    NEVER("never"),
    RULE("by the rule"),
    ALWAYS("after each flush");

    final String title;

    Policy(String title) {
      this.title = title;
    }
  }

  /** All but the writes are means over the moments after each flush. */
  private record Costs(
      Policy policy, boolean hasFilters, double writes, double runs, double bytes, double reads) {}

  private CompactionLesson() {}

  static void teach(Board board) {
    watch(board);
    trade(board);
  }

  private static void watch(Board board) {
    board.say(
        """
        1. Watch it merge. Each round puts %,d rows under keys that are drawn from %,d, so more and
        more of them overwrite a row. A flush then adds one sorted run. The store merges when the gain
        is worth the cost. A merge also drops what newer runs have overwritten, so even one table may be
        worth rewriting. Runs are drawn newest first, with a square for each %s.""",
        PUTS_PER_FLUSH, WATCHED_KEYS, Figures.bytes(BYTES_PER_SQUARE));
    WorkLog log = new WorkLog();
    try (LessonStore lesson = new LessonStore(options(), log)) {
      Random random = new Random(1996);
      for (int round = 1; round <= WATCHED_FLUSHES; round++) {
        lesson.change(store -> putAndFlush(store, random, WATCHED_KEYS));
        List<String> lines = new ArrayList<>(List.of("Round " + round));
        log.take().forEach(line -> lines.add("  " + line));
        lines.add("  Runs: " + draw(lesson.inspect().tree().runs()));
        board.say(lines);
      }
    }
  }

  private static String draw(List<SortedRun> runs) {
    return String.join(
        "  ",
        runs.stream()
            .map(run -> "█".repeat(Math.round((float) run.fileBytes() / BYTES_PER_SQUARE)))
            .toList());
  }

  private static void trade(Board board) {
    board.say(
        """
        2. The trade. Six stores get the same %d rounds, now on %,d keys, and after each they look up
        %,d missing keys. They differ in when they merge, and in whether their tables have filters.""",
        FLUSHES, KEYS, MISSES_PER_FLUSH);
    List<Costs> all = new ArrayList<>();
    for (Policy policy : Policy.values()) {
      all.add(measure(policy, false));
      all.add(measure(policy, true));
    }
    Results results =
        new Results("policies")
            .text("Merging")
            .text("Filters")
            .ratio("Writes")
            .decimal("Runs")
            .ratio("Space")
            .ratio("Reads");
    double liveBytes = all.stream().mapToDouble(Costs::bytes).min().orElseThrow();
    for (Costs costs : all) {
      results.row(
          costs.policy.title,
          costs.hasFilters ? "on" : "off",
          costs.writes,
          costs.runs,
          costs.bytes / liveBytes,
          costs.reads);
    }
    board.show(results);
    board.say(
        """
        Writes   the bytes written to tables, for each byte that was flushed: write amplification
        Runs     the sorted runs that a get may have to ask, on average
        Space    the bytes in tables, against one run of live rows: space amplification
        Reads    the blocks that one missing key reads: read amplification""");
    board.say(
        """
        No store wins every column. Merging buys fewer runs and less space, and pays in bytes written.
        Without filters, each run costs every miss a read. The rule notices the readers' lost time,
        and merges often. With filters a run costs a miss almost nothing, so the same rule can wait.
        The store then writes less, keeps more runs and a little more garbage, and yet a miss reads
        far less.""");
  }

  private static Costs measure(Policy policy, boolean hasFilters) {
    Options.Builder options = options().autoCompaction(policy == Policy.RULE);
    try (LessonStore lesson =
        new LessonStore(hasFilters ? options : options.filter(FilterPolicy.none()))) {
      Random random = new Random(1996);
      double runs = 0;
      double bytes = 0;
      double reads = 0;
      for (int round = 0; round < FLUSHES; round++) {
        lesson.change(store -> putAndFlush(store, random, KEYS));
        if (policy == Policy.ALWAYS && round > 0) {
          lesson.change(Store::compact);
        }
        runs += lesson.stats().sortedRuns();
        bytes += (double) lesson.stats().tableBytes();
        reads += lesson.readsPerMiss(keys(random, MISSES_PER_FLUSH, KEYS, "?"));
      }
      Stats stats = lesson.stats();
      double writes = 1 + (double) stats.compactionBytesWritten() / stats.flushBytesWritten();
      return new Costs(
          policy, hasFilters, writes, runs / FLUSHES, bytes / FLUSHES, reads / FLUSHES);
    }
  }

  /** Without compression, a table's size shows how many entries it has. */
  private static Options.Builder options() {
    return Options.builder()
        .memtableBytes(MEMTABLE_BYTES)
        .tableBytes(2 * MEMTABLE_BYTES)
        .compression(Compression.NONE);
  }

  private static void putAndFlush(Store store, Random random, int keys) {
    WriteBatch puts = new WriteBatch();
    keys(random, PUTS_PER_FLUSH, keys, "").forEach(key -> puts.put(key, new byte[VALUE_BYTES]));
    store.write(puts);
    store.flush();
  }

  private static List<byte[]> keys(Random random, int count, int outOf, String suffix) {
    return random
        .ints(count, 0, outOf)
        .mapToObj(number -> ("key" + number + suffix).getBytes(UTF_8))
        .toList();
  }
}
