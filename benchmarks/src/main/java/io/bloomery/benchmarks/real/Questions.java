package io.bloomery.benchmarks.real;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.Scan;
import io.bloomery.benchmarks.real.Source.Row;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads of some rows in random order, with their right answers. Both are laid out in the order of
 * asking, so that the clock times the engine and not this class's waits for memory. For one thread.
 */
final class Questions {
  static final int ROWS_PER_SEEK = 20;

  private final byte[][] keys;

  /** Each is a stored key and two more bytes. The last changes with every lap. */
  private final byte[][] missingKeys;

  /** For each of the keys, its place in key order and its {@link #summary}. */
  private final int[] ranks;

  private final long[] answers;
  private final long[] answersInKeyOrder;

  /** An array of each length, since an engine may fill the caller's. */
  private final byte[][] keyBuffers;

  private final byte[][] valueBuffers;
  private final CRC32C checksum = new CRC32C();

  Questions(List<Row> rows) {
    List<Row> sorted =
        rows.stream().sorted(Comparator.comparing(Row::key, Arrays::compareUnsigned)).toList();
    List<Integer> order = IntStream.range(0, rows.size()).boxed().collect(Collectors.toList());
    Collections.shuffle(order, new Random(2));
    ranks = order.stream().mapToInt(rank -> rank).toArray();
    answersInKeyOrder = sorted.stream().mapToLong(row -> summary(row.key(), row.value())).toArray();
    answers = IntStream.of(ranks).mapToLong(rank -> answersInKeyOrder[rank]).toArray();
    keys =
        IntStream.of(ranks).mapToObj(rank -> sorted.get(rank).key().clone()).toArray(byte[][]::new);
    missingKeys =
        Arrays.stream(keys).map(key -> Arrays.copyOf(key, key.length + 2)).toArray(byte[][]::new);
    keyBuffers = buffers(rows.stream().mapToInt(row -> row.key().length));
    valueBuffers = buffers(rows.stream().mapToInt(row -> row.value().length));
  }

  private static byte[][] buffers(IntStream lengths) {
    return IntStream.rangeClosed(0, lengths.max().orElse(0))
        .mapToObj(byte[]::new)
        .toArray(byte[][]::new);
  }

  /** Returns the key's length, the value's length, and the checksum of both. */
  private long summary(byte[] key, byte @Nullable [] value) {
    if (value == null) {
      return 0;
    }
    checksum.reset();
    checksum.update(key);
    checksum.update(value);
    return (long) key.length << 48 | (long) value.length << 32 | checksum.getValue();
  }

  private byte[] keyBuffer(long summary) {
    return keyBuffers[(int) (summary >>> 48)];
  }

  private byte[] valueBuffer(long summary) {
    return valueBuffers[(char) (summary >>> 32)];
  }

  Runnable hits(Engine engine) {
    return inLaps(
        i -> check(summary(keys[i], engine.get(keys[i], valueBuffer(answers[i]))) == answers[i]));
  }

  Runnable misses(Engine engine) {
    return inLaps(
        i -> {
          byte[] key = missingKeys[i];
          key[key.length - 1]++;
          check(!engine.contains(key));
        });
  }

  Runnable seeks(Engine engine) {
    return inLaps(
        i -> {
          try (Scan scan = engine.seek(keys[i])) {
            checkRows(scan, ranks[i], Math.min(ranks.length, ranks[i] + ROWS_PER_SEEK));
          }
        });
  }

  void checkAll(Engine engine) {
    try (Scan scan = engine.scan()) {
      checkRows(scan, 0, ranks.length);
      check(!scan.next());
    }
  }

  private void checkRows(Scan scan, int fromRank, int toRank) {
    for (int rank = fromRank; rank < toRank; rank++) {
      long answer = answersInKeyOrder[rank];
      check(scan.next());
      check(summary(scan.key(keyBuffer(answer)), scan.value(valueBuffer(answer))) == answer);
    }
  }

  private Runnable inLaps(IntConsumer question) {
    int[] next = {0};
    return () -> {
      question.accept(next[0]);
      next[0] = next[0] + 1 == keys.length ? 0 : next[0] + 1;
    };
  }

  private static void check(boolean isRight) {
    if (!isRight) {
      throw new IllegalStateException("an engine gave a wrong answer");
    }
  }
}
