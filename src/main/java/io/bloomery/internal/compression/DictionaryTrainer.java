package io.bloomery.internal.compression;

import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Makes a dictionary of whole sampled values. Those come first that bring the most strings which
 * are common in the sample and not yet in the dictionary. So each kind of value gets a place before
 * any gets a second, and noise comes last.
 *
 * <p>The idea is that of Liao, Petri, Moffat and Wirth (2016), on which Zstandard's trainer builds.
 * Here a string has eight bytes, and one in eight is counted, chosen by its hash.
 */
public final class DictionaryTrainer {
  private static final int HASH_BITS = 18;
  private static final int UNCOUNTED_BITS = 3;

  /** Each pass takes the values in which this share of the strings is worth having. */
  private static final double[] PASSES = {0.6, 0.4, 0.2, 0};

  @SuppressWarnings("ArrayRecordComponent") // Never compared or printed.
  private record Candidate(byte[] value, int[] strings) {}

  /** For each string's hash: 1 if it was seen once, 2 if more often, and 0 once it is taken. */
  private final byte[] seen;

  private DictionaryTrainer(long bytes) {
    seen = new byte[(int) Math.min(1 << HASH_BITS, Long.highestOneBit(4 * bytes + 1))];
  }

  /** Returns a dictionary of up to {@code maxBytes}. The values should be in random order. */
  public static Dictionary train(List<byte[]> values, int maxBytes) {
    DictionaryTrainer trainer =
        new DictionaryTrainer(values.stream().mapToLong(value -> value.length).sum());
    List<Candidate> left = new ArrayList<>();
    values.forEach(value -> left.add(trainer.count(value)));
    ByteWriter out = new ByteWriter(maxBytes);
    for (double share : PASSES) {
      left.removeIf(
          candidate -> out.size() == maxBytes || trainer.take(candidate, share, out, maxBytes));
    }
    return Dictionary.of(Arrays.copyOf(out.array(), out.size()));
  }

  private Candidate count(byte[] value) {
    int[] strings = new int[value.length];
    int count = 0;
    for (int at = 0; at + Long.BYTES <= value.length; at++) {
      int hash = Lz4Encoder.hash(Bytes.getLong(value, at), HASH_BITS + UNCOUNTED_BITS);
      strings[count] = hash & (seen.length - 1);
      count += hash >>> HASH_BITS == 0 ? 1 : 0;
    }
    for (int i = 0; i < count; i++) {
      seen[strings[i]] = (byte) Math.min(2, seen[strings[i]] + 1);
    }
    return new Candidate(value, Arrays.copyOf(strings, count));
  }

  /** Appends the value if {@code share} of its strings are worth having. */
  private boolean take(Candidate candidate, double share, ByteWriter out, int maxBytes) {
    int worthHaving = 0;
    for (int string : candidate.strings) {
      worthHaving += seen[string] / 2;
    }
    if (worthHaving < share * Math.max(1, candidate.strings.length)) {
      return false;
    }
    for (int string : candidate.strings) {
      seen[string] = 0;
    }
    out.write(candidate.value, 0, Math.min(candidate.value.length, maxBytes - out.size()));
    return true;
  }
}
