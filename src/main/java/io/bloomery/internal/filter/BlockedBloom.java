package io.bloomery.internal.filter;

import static io.bloomery.internal.base.MalformedException.require;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Prefetch;
import io.bloomery.stats.FilterKind;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A Bloom filter that keeps all the bits of a key in one line of 512 bits.
 *
 * <p>A Bloom filter (Bloom, 1970) sets a few bits for each key, chosen by the key's hash. If any of
 * a key's bits is clear, the key was never added. If all are set, it probably was, though other
 * keys may have set them.
 *
 * <p>Scattered over a large array, each of those bits costs a trip to memory. So the hash first
 * picks a line, the size of a processor's cache line, and all the probes stay inside it (Putze,
 * Sanders and Singler, 2007). The price is that some lines are fuller than others: 0.96% false
 * positives at 10 bits a key, where scattered bits give 0.82%.
 *
 * <p>Each probe takes nine bits of its own from the hash. Deriving them all from two numbers, as
 * many filters do, leaves so few patterns in a line that the rate stops falling near 0.1%.
 */
public final class BlockedBloom implements TableFilter {
  static final int LINE_BITS = 512;
  static final int MAX_PROBES = 32;

  private static final int LINE_WORDS = LINE_BITS / Long.SIZE;
  private static final int MAX_LINES = 1 << 24;
  private static final int PROBE_BITS = 9;
  private static final int PROBES_PER_DRAW = Long.SIZE / PROBE_BITS;

  /** The best number at the default of 10 bits a key. */
  private static final int USUAL_PROBES = 6;

  private final long seed;
  private final int probes;
  private final int lines;
  private final long[] words;
  private final double falsePositiveRate;

  private BlockedBloom(long seed, int probes, long[] words) {
    this.seed = seed;
    this.probes = probes;
    this.lines = words.length / LINE_WORDS;
    this.words = words;
    this.falsePositiveRate = rateFromFill(words, probes);
  }

  /** Builds a filter of {@code bitsPerKey}, rounded up to whole lines. */
  public static BlockedBloom build(long[] hashes, double bitsPerKey, long seed) {
    int lines = linesFor(hashes.length, bitsPerKey);
    int probes = BloomMath.bestProbes(bitsPerKey);
    long[] words = new long[lines * LINE_WORDS];
    for (long hash : hashes) {
      long state = hash ^ seed;
      setProbedBits(state, probes, words, lineStart(state, lines));
    }
    return new BlockedBloom(seed, probes, words);
  }

  private static void setProbedBits(long state, int probes, long[] words, int line) {
    long bits = 0;
    for (int probe = 0; probe < probes; probe++) {
      bits = nextBits(state, probe, bits);
      words[line + wordInLine(bits)] |= 1L << bits;
    }
  }

  public static long bytesFor(int keys, double bitsPerKey) {
    return (long) linesFor(keys, bitsPerKey) * LINE_BITS / Byte.SIZE;
  }

  private static int linesFor(int keys, double bitsPerKey) {
    return (int) Math.max(1, Math.min(MAX_LINES, Math.ceil(keys * bitsPerKey / LINE_BITS)));
  }

  /** Returns whether this filter meets {@code rate}, and is not much larger than it must be. */
  boolean suits(int keys, double rate) {
    return falsePositiveRate <= rate
        && lines <= linesFor(keys, 1.2 * BloomMath.bitsPerKeyFor(rate));
  }

  /** Builds a filter whose own rate, not only the average of its kind, is below {@code rate}. */
  static BlockedBloom buildForRate(long[] hashes, double rate, long seed) {
    // Aiming a little low keeps a count of false positives under the rate in spite of chance.
    double bitsPerKey = BloomMath.bitsPerKeyFor(0.8 * rate);
    BlockedBloom filter = build(hashes, bitsPerKey, seed);
    while (filter.falsePositiveRate > 0.85 * rate && filter.lines < MAX_LINES) {
      bitsPerKey *= 1.05;
      filter = build(hashes, bitsPerKey, seed);
    }
    return filter;
  }

  @Override
  public boolean mayContain(long hash) {
    return mayContain(hash, placeOf(hash));
  }

  @Override
  public boolean mayContain(long hash, int line) {
    long state = hash ^ seed;
    long bits = KeyHash.draw(state, 1);
    // One branch for six probes, which nearly always goes the same way. A branch for each would
    // be a coin toss, and the processor pays dearly for every wrong guess.
    if (probes >= USUAL_PROBES && (firstSixSet(line, bits) & 1) == 0) {
      return false;
    }
    return allSet(state, line);
  }

  private boolean allSet(long state, int line) {
    long allSet = 1;
    long bits = 0;
    for (int probe = 0; probe < probes; probe++) {
      bits = nextBits(state, probe, bits);
      allSet &= bitAt(line, bits);
    }
    return allSet != 0;
  }

  @Override
  public int placeOf(long hash) {
    return lineStart(hash ^ seed, lines);
  }

  /** An array is not aligned to cache lines, so a line of the filter usually lies in two. */
  @Override
  public void prefetch(int line) {
    Prefetch.keep(words[line] ^ words[line + LINE_WORDS - 1]);
  }

  private long firstSixSet(int line, long bits) {
    return bitAt(line, bits)
        & bitAt(line, bits >>> PROBE_BITS)
        & bitAt(line, bits >>> (2 * PROBE_BITS))
        & bitAt(line, bits >>> (3 * PROBE_BITS))
        & bitAt(line, bits >>> (4 * PROBE_BITS))
        & bitAt(line, bits >>> (5 * PROBE_BITS));
  }

  /** Moves the probed bit to the lowest place. Java shifts a long by the low six bits alone. */
  private long bitAt(int line, long bits) {
    return words[line + wordInLine(bits)] >>> bits;
  }

  private static int lineStart(long state, int lines) {
    return KeyHash.scale(KeyHash.draw(state, 0), lines) * LINE_WORDS;
  }

  /** Of a probe's nine bits, the top three pick the word and the low six the bit in it. */
  private static int wordInLine(long bits) {
    return (int) (bits >>> 6) & (LINE_WORDS - 1);
  }

  /**
   * Returns a number whose low nine bits are those of {@code probe}, given the previous probe's.
   */
  private static long nextBits(long state, int probe, long previous) {
    return probe % PROBES_PER_DRAW == 0
        ? KeyHash.draw(state, 1 + probe / PROBES_PER_DRAW)
        : previous >>> PROBE_BITS;
  }

  /** A missing key lands on a random line, and passes if every probe meets a set bit. */
  private static double rateFromFill(long[] words, int probes) {
    int[] linesByFill = new int[LINE_BITS + 1];
    for (int line = 0; line < words.length; line += LINE_WORDS) {
      int setBits = 0;
      for (int word = 0; word < LINE_WORDS; word++) {
        setBits += Long.bitCount(words[line + word]);
      }
      linesByFill[setBits]++;
    }
    double sum = 0;
    for (int setBits = 1; setBits <= LINE_BITS; setBits++) {
      if (linesByFill[setBits] > 0) {
        sum += linesByFill[setBits] * StrictMath.pow((double) setBits / LINE_BITS, probes);
      }
    }
    return sum * LINE_WORDS / words.length;
  }

  @Override
  public FilterProbe probe(long hash) {
    long state = hash ^ seed;
    long[] probed = new long[LINE_WORDS];
    setProbedBits(state, probes, probed, 0);
    int line = lineStart(state, lines);
    List<FilterProbe.Word> seen = new ArrayList<>();
    for (int i = 0; i < LINE_WORDS; i++) {
      seen.add(
          new FilterProbe.Word(words[line + i], probed[i], (probed[i] & ~words[line + i]) == 0));
    }
    return new FilterProbe(kind(), line / LINE_WORDS, seen);
  }

  @Override
  public void describe(BiConsumer<String, Object> fields) {
    fields.accept("seed", HexFormat.of().toHexDigits(seed));
    fields.accept("probes", probes);
    fields.accept("lines", lines);
  }

  @Override
  public FilterKind kind() {
    return FilterKind.BLOOM;
  }

  @Override
  public long memoryBytes() {
    return (long) words.length * Long.BYTES;
  }

  @Override
  public double falsePositiveRate() {
    return falsePositiveRate;
  }

  @Override
  public void writeTo(ByteWriter out) {
    out.writeLong(seed);
    out.writeVarint(probes);
    out.writeVarint(lines);
    out.writeLongs(words);
  }

  static BlockedBloom readFrom(ByteReader in) {
    long seed = in.readLong();
    int probes = in.readVarint(MAX_PROBES);
    int lines = in.readVarint(MAX_LINES);
    require(probes > 0 && lines > 0, "a Bloom filter has no probes or no lines");
    return new BlockedBloom(seed, probes, in.readLongs(lines * LINE_WORDS));
  }
}
