package io.bloomery.promises;

import static io.bloomery.promises.PageBytes.bytes;
import static io.bloomery.promises.PageBytes.varint;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/** A table's filter as the format pages describe it, for {@link PageReader}. */
final class PageFilter {
  final int kind;
  private final int length;
  private final byte delimiter;
  private final int depth;
  private final LongPredicate hashes;

  PageFilter(ByteBuffer head, int version, PageBytes file, int columnsAt) {
    kind = head.get();
    length = (int) varint(head);
    delimiter = version == 1 ? 0 : head.get();
    depth = version == 1 ? 0 : (int) varint(head);
    varint(head);
    hashes = kind == 0 ? hash -> true : kind == 1 ? bloom(head) : ribbon(head, file, columnsAt);
    assertThat(head.remaining()).isZero();
  }

  boolean mayHold(long keyHash) {
    return hashes.test(keyHash);
  }

  /** Asks about the longest prefix of {@code start} that the rule gives, if it gives any. */
  boolean mayHoldKeysThatStartWith(String start) {
    byte[] bytes = start.getBytes(UTF_8);
    int longest =
        IntStream.rangeClosed(1, bytes.length)
            .filter(end -> depth > 0 ? bytes[end - 1] == delimiter : end == length)
            .limit(Math.max(1, depth))
            .max()
            .orElse(0);
    return longest == 0 || hashes.test(Hashing.xxh3_64(1).hashBytesToLong(bytes, 0, longest));
  }

  private static LongPredicate bloom(ByteBuffer head) {
    long seed = head.getLong();
    int probes = (int) varint(head);
    long lines = varint(head);
    BitSet bits = BitSet.valueOf(head);
    head.position(head.position() + (int) lines * 64);
    return hash -> {
      long state = hash ^ seed;
      int line = scale(draw(state, 0), lines);
      return IntStream.range(0, probes)
          .allMatch(
              j -> bits.get(512 * line + (int) ((draw(state, 1 + j / 7) >>> (9 * (j % 7))) & 511)));
    };
  }

  private static LongPredicate ribbon(ByteBuffer head, PageBytes file, int columnsAt) {
    long seed = head.getLong();
    int[] words = new int[(int) varint(head)];
    byte[][] codes = new byte[words.length][];
    for (int i = 0; i < words.length; i++) {
      words[i] = (int) varint(head);
      codes[i] = bytes(head);
    }
    int size = 8 * IntStream.of(words).sum() + 5;
    List<BitSet> columns =
        IntStream.range(0, 20)
            .mapToObj(c -> BitSet.valueOf(file.block(columnsAt + c * size, size, 3)))
            .toList();
    return hash -> {
      int first = 0;
      for (int i = 0; ; i++) {
        long d = draw(hash ^ seed, 2 * i);
        int start = scale(d, 64L * (words[i] - 1) + 1);
        int bucket = start / 128;
        if (start % 128
            >= new int[] {0, 18, 42, 128}[(codes[i][bucket / 4] >> (2 * (bucket % 4))) & 3]) {
          long coefficients = draw(hash ^ seed, 2 * i + 1) | 1;
          int slot = first + start;
          return IntStream.range(0, 20)
              .allMatch(
                  c ->
                      IntStream.range(0, 64)
                                  .filter(
                                      j ->
                                          ((coefficients >>> j) & 1) == 1
                                              && columns.get(c).get(slot + j))
                                  .count()
                              % 2
                          == ((d >>> c) & 1));
        }
        first += 64 * words[i];
      }
    };
  }

  private static long draw(long state, int i) {
    // The JDK's generator is SplitMix64 too, and adds the constant once more.
    return new SplittableRandom(state + i * 0x9E3779B97F4A7C15L).nextLong();
  }

  private static int scale(long x, long n) {
    return (int) (((x >>> 32) * n) >>> 32);
  }
}
