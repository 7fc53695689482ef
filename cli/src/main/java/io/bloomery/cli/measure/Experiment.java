package io.bloomery.cli.measure;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.ToolException;
import io.bloomery.options.KeyRange;
import io.bloomery.options.Options;
import io.bloomery.options.ReadMode;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks the same keys up in the same files twice, without filters and with them.
 *
 * <p>Each pass has its own read-only open, and so its own counters and block cache. Both stay open
 * throughout, which keeps writers out. They take turns on chunks of keys, so the keys are read
 * once, in bounded memory, and outside the time and the read calls that are measured.
 */
public final class Experiment {
  /** What is asked about each key. */
  public enum Question {
    /** Whether the store has it. */
    KEY,
    /** Whether any key of the store starts with it. */
    PREFIX
  }

  private static final int CHUNK_KEYS = 50_000;
  private static final int CHUNK_BYTES = 8 << 20;
  private static final int WARM_UP_ROUNDS = 2;

  private final Path folder;
  private final long cacheBytes;
  private final ReadMode readMode;
  private final Question question;
  private final InstantSource clock = InstantSource.fixed(Instant.now());

  public Experiment(Path folder, long cacheBytes, ReadMode readMode) {
    this(folder, cacheBytes, readMode, Question.KEY);
  }

  Experiment(Path folder, long cacheBytes, ReadMode readMode, Question question) {
    this.question = question;
    this.readMode = readMode;
    this.folder = folder;
    this.cacheBytes = cacheBytes;
  }

  /** Looks up the key of each row, until {@code rows} gives null. */
  public Comparison run(Supplier<@Nullable Row> rows) {
    List<byte[]> keys = nextChunk(rows);
    warmUp(keys);
    try (Store unfiltered = open(false);
        Store filtered = open(true)) {
      Meter without = new Meter(unfiltered);
      Meter with = new Meter(filtered);
      for (; !keys.isEmpty(); keys = nextChunk(rows)) {
        requireSameAnswers(keys, without.lookUp(keys), with.lookUp(keys));
      }
      return new Comparison(
          without.total(), with.total(), cacheBytes, question, StoreOpener.prefixRuleOf(folder));
    }
  }

  /**
   * Loads classes, which takes read calls, and compiles the get, which takes time. Separate opens
   * leave the block caches of the real passes cold.
   */
  private void warmUp(List<byte[]> keys) {
    try (Store unfiltered = open(false);
        Store filtered = open(true)) {
      for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        requireSameAnswers(
            keys, new Meter(unfiltered).lookUp(keys), new Meter(filtered).lookUp(keys));
      }
    }
  }

  private Store open(boolean useFilters) {
    return Store.open(
        folder,
        Options.builder()
            .readOnly(true)
            .readMode(readMode)
            .useFilters(useFilters)
            .blockCacheBytes(cacheBytes)
            // Both passes must agree on what has expired.
            .clock(clock)
            .build());
  }

  private static List<byte[]> nextChunk(Supplier<@Nullable Row> rows) {
    List<byte[]> keys = new ArrayList<>();
    int bytes = 0;
    while (keys.size() < CHUNK_KEYS && bytes < CHUNK_BYTES) {
      Row row = rows.get();
      if (row == null) {
        break;
      }
      keys.add(row.key());
      bytes += row.key().length;
    }
    return keys;
  }

  private static void requireSameAnswers(List<byte[]> keys, boolean[] without, boolean[] with) {
    int first = Arrays.mismatch(without, with);
    if (first >= 0) {
      throw new ToolException(
          "a filter changed the answer for the key " + Escaping.lines(keys.get(first)));
    }
  }

  /** Adds up what one pass costs. */
  private final class Meter {
    private final Store store;
    private long lookups;
    private long found;
    private long nanos;
    private OptionalLong readCalls = OptionalLong.of(0);

    Meter(Store store) {
      this.store = store;
    }

    boolean[] lookUp(List<byte[]> keys) {
      boolean[] answers = new boolean[keys.size()];
      OptionalLong calls = ReadCalls.during(() -> time(keys, answers));
      readCalls =
          calls.isPresent() && readCalls.isPresent()
              ? OptionalLong.of(readCalls.getAsLong() + calls.getAsLong())
              : OptionalLong.empty();
      return answers;
    }

    private void time(List<byte[]> keys, boolean[] answers) {
      long start = System.nanoTime();
      for (int i = 0; i < answers.length; i++) {
        answers[i] =
            question == Question.KEY ? store.contains(keys.get(i)) : hasPrefix(keys.get(i));
        found += answers[i] ? 1 : 0;
      }
      nanos += System.nanoTime() - start;
      lookups += answers.length;
    }

    private boolean hasPrefix(byte[] prefix) {
      try (Cursor rows = store.scan(KeyRange.prefix(prefix))) {
        return rows.next();
      }
    }

    Comparison.Pass total() {
      return new Comparison.Pass(store.stats(), lookups, found, readCalls, nanos);
    }
  }
}
