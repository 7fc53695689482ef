package io.bloomery.cli.measure;

import io.bloomery.Store;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.scratch.WorkOnCue;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.ToolException;
import io.bloomery.internal.disk.StoreFolder;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.engine.ToolDoor;
import io.bloomery.internal.filter.KeyHash;
import io.bloomery.options.Options;
import io.bloomery.stats.Stats;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs the same gets or scans on the same files twice, without filters and with them.
 *
 * <p>Each pass has its own read-only open, and so its own counters and block cache. All see the
 * moment of one reader, whatever a writer does meanwhile. They take turns on chunks of keys, so the
 * keys are read once, in bounded memory, and outside the time and the read calls that are measured.
 *
 * <p>A store that was just opened has no range filters. So scans are measured in the {@link
 * SteadyState}, and no filter is built while a pass runs.
 */
public final class Experiment {
  private static final int CHUNK_KEYS = 50_000;
  private static final int CHUNK_BYTES = 8 << 20;
  private static final int WARM_UP_ROUNDS = 2;

  private final Store reader;
  private final long cacheBytes;
  private final Question question;
  private final InstantSource clock = InstantSource.fixed(Instant.now());

  /** {@code reader} is a read-only store, which must stay open. */
  public Experiment(Store reader, long cacheBytes, Question question) {
    this.question = question;
    this.reader = reader;
    this.cacheBytes = cacheBytes;
  }

  /** Asks about each row, until {@code rows} gives null. */
  public Comparison run(Supplier<@Nullable Row> rows) {
    return run(rows, List.of());
  }

  /** Has the tables earn their range filters by {@code earlierScans}, if there are any. */
  public Comparison run(Supplier<@Nullable Row> rows, List<Row> earlierScans) {
    List<Row> chunk = nextChunk(rows);
    warmUp(chunk);
    WorkOnCue work = new WorkOnCue();
    try (Store unfiltered = open(false, work);
        Store filtered = open(true, work)) {
      SteadyState state = new SteadyState(filtered, question);
      if (!earlierScans.isEmpty()) {
        state.earn(earlierScans, work);
      }
      Meter without = new Meter(unfiltered);
      Meter with = new Meter(filtered);
      for (; !chunk.isEmpty(); chunk = nextChunk(rows)) {
        state.buildFor(chunk, Integer.MAX_VALUE);
        requireSameAnswers(chunk, without.lookUp(chunk), with.lookUp(chunk));
      }
      return new Comparison(
          without.total(),
          with.total(),
          cacheBytes,
          question,
          ToolDoor.settingsOf(reader).prefixes(),
          state.summary(),
          missesByTable(unfiltered));
    }
  }

  /** A table only samples its filter's rejections, but with no filter it counts every miss. */
  private static Map<String, Long> missesByTable(Store unfiltered) {
    return ToolDoor.viewOf(unfiltered).tree().tables().stream()
        .collect(
            Collectors.toMap(
                table -> table.path().getFileName().toString(), table -> table.traffic().misses()));
  }

  /**
   * Loads classes, which takes read calls, and compiles the lookup, which takes time. One range
   * filter is enough for that. Separate opens leave the block caches of the real passes cold.
   */
  private void warmUp(List<Row> rows) {
    WorkOnCue work = new WorkOnCue();
    try (Store unfiltered = open(false, work);
        Store filtered = open(true, work)) {
      new SteadyState(filtered, question).buildFor(rows, 1);
      for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        requireSameAnswers(
            rows, new Meter(unfiltered).lookUp(rows), new Meter(filtered).lookUp(rows));
      }
    }
  }

  /** Gets leave a Ribbon budget free to follow them. For scans, nothing runs in the background. */
  private Store open(boolean useFilters, WorkOnCue work) {
    Options.Builder options =
        Options.builder()
            .readOnly(true)
            .useFilters(useFilters)
            .blockCacheBytes(cacheBytes)
            // Both passes must agree on what has expired.
            .clock(clock);
    StoreFolder files = ToolDoor.filesOf(reader);
    return question.isScan()
        ? work.open(files, options)
        : ToolDoor.open(Store.class, files.path(), options.build(), Environment.on(files.disk()));
  }

  private static List<Row> nextChunk(Supplier<@Nullable Row> rows) {
    List<Row> chunk = new ArrayList<>();
    int bytes = 0;
    for (Row row;
        chunk.size() < CHUNK_KEYS && bytes < CHUNK_BYTES && (row = rows.get()) != null; ) {
      chunk.add(row);
      bytes += row.bytes();
    }
    return chunk;
  }

  private void requireSameAnswers(List<Row> rows, long[] without, long[] with) {
    int first = Arrays.mismatch(without, with);
    if (first >= 0) {
      throw new ToolException(
          "a filter changed the answer for the %s at %s"
              .formatted(question.noun, Escaping.lines(rows.get(first).key())));
    }
  }

  /** Adds up what one pass costs. */
  private final class Meter {
    private final Store store;
    private final Stats before;
    private long lookups;
    private long found;
    private long nanos;
    private OptionalLong readCalls = OptionalLong.of(0);

    Meter(Store store) {
      this.store = store;
      this.before = store.stats();
    }

    /** An answer is 0 for none, or else an odd hash of the key, since the keys may be large. */
    long[] lookUp(List<Row> rows) {
      long[] answers = new long[rows.size()];
      OptionalLong calls = ReadCalls.during(() -> time(rows, answers));
      readCalls =
          calls.isPresent() && readCalls.isPresent()
              ? OptionalLong.of(readCalls.getAsLong() + calls.getAsLong())
              : OptionalLong.empty();
      return answers;
    }

    private void time(List<Row> rows, long[] answers) {
      long start = System.nanoTime();
      for (int i = 0; i < answers.length; i++) {
        byte[] key = question.ask(store, rows.get(i));
        if (key != null) {
          answers[i] = KeyHash.of(key) | 1;
          found++;
        }
      }
      nanos += System.nanoTime() - start;
      lookups += answers.length;
    }

    Comparison.Pass total() {
      return new Comparison.Pass(store.stats().minus(before), lookups, found, readCalls, nanos);
    }
  }
}
