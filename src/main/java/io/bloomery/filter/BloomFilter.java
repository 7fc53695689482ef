package io.bloomery.filter;

import static io.bloomery.internal.base.Checks.given;
import static io.bloomery.internal.base.Checks.inRange;

import io.bloomery.internal.filter.BloomShape;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The textbook Bloom filter (Bloom, 1970): m bits, of which each key sets the k that its hashes
 * pick. If one of a key's bits is clear, the key was never added.
 *
 * <pre>{@code
 * BloomFilter seen = BloomFilter.create(1_000_000, 0.01);
 * seen.add("ada");
 * seen.mightContain("grace"); // false, 99 times in 100 once it holds a million keys
 * }</pre>
 *
 * <p>{@code add} always adds. It returns true if it set a bit, so that the key was certainly new;
 * threads that add one new key at the same time may each be told so.
 *
 * <p>The filter never fills up, but gets worse. When {@link #falsePositiveRate} passes what you can
 * afford, build a larger one from the keys.
 *
 * <p>Safe for many threads, with no lock. A key is present for all of them once its add returns.
 */
public final class BloomFilter extends KeyFilter {
  private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

  private final BloomShape shape;
  private final long[] words;

  private BloomFilter(BloomShape shape, long[] words) {
    this.shape = shape;
    this.words = words;
  }

  /**
   * Returns the smallest filter that has about this false-positive rate when it holds this many
   * keys: m = -n ln p / (ln 2)^2 bits and k = (m/n) ln 2 hashes.
   *
   * @throws IllegalArgumentException if keys is negative, the rate is not from 1e-12 to below 1, or
   *     the filter would have more than 2^36 bits
   */
  public static BloomFilter create(long keys, double rate) {
    BloomShape shape = BloomShape.forRate(plannedKeys(keys, rate), rate);
    requireFit((double) shape.cells(), keys, rate);
    return withShape(shape.cells(), shape.hashes());
  }

  /**
   * Returns an empty filter of exactly this shape.
   *
   * @throws IllegalArgumentException unless bits is from 1 to 2^36, and hashes from 1 to 255
   */
  public static BloomFilter withShape(long bits, int hashes) {
    inRange(bits, 1, MAX_BITS, "bits");
    inRange(hashes, 1, StoredFilter.MAX_HASHES, "hashes");
    return new BloomFilter(new BloomShape(bits, hashes), new long[PackedNumbers.wordsFor(bits)]);
  }

  @Override
  boolean addHash(long hash) {
    boolean changed = false;
    for (int i = 0; i < shape.hashes(); i++) {
      long bit = shape.cell(hash, i);
      if (!isSet(bit)) {
        WORD.getAndBitwiseOr(words, wordOf(bit), 1L << bit);
        changed = true;
      }
    }
    return changed;
  }

  @Override
  boolean hasHash(long hash) {
    for (int i = 0; i < shape.hashes(); i++) {
      if (!isSet(shape.cell(hash, i))) {
        return false;
      }
    }
    return true;
  }

  /** Java shifts a long by the low six bits alone, which are the bit's place in its word. */
  private boolean isSet(long bit) {
    return (word(wordOf(bit)) & (1L << bit)) != 0;
  }

  private static int wordOf(long bit) {
    return (int) (bit >>> 6);
  }

  private long word(int index) {
    return (long) WORD.getVolatile(words, index);
  }

  /**
   * Adds all the keys of {@code other}, with the same result as adding them one by one.
   *
   * @throws IllegalArgumentException if the two differ in bits or hashes
   */
  public void addAll(BloomFilter other) {
    if (!shape.equals(given(other, "other").shape)) {
      throw new IllegalArgumentException(
          "only filters of one shape have a union, but these are " + this + " and " + other);
    }
    for (int i = 0; i < words.length; i++) {
      WORD.getAndBitwiseOr(words, i, other.word(i));
    }
  }

  /** Returns m, the number of bits. */
  public long bits() {
    return shape.cells();
  }

  /** Returns k, the number of bits that a key sets. */
  public int hashes() {
    return shape.hashes();
  }

  /** Counts the share of bits that are set. It is about a half at the planned number of keys. */
  public double fill() {
    long set = 0;
    for (int i = 0; i < words.length; i++) {
      set += Long.bitCount(word(i));
    }
    return (double) set / bits();
  }

  /** Estimates the distinct keys from the fill. With every bit set, it is Long.MAX_VALUE. */
  public long estimatedKeys() {
    return Math.round(shape.keysAt(fill()));
  }

  /** Returns the chance, at the present fill, that a key which was never added passes. */
  public double falsePositiveRate() {
    return Math.pow(fill(), hashes());
  }

  /** Writes the stored form, with at least every key whose add has returned. Closes nothing. */
  public void writeTo(OutputStream out) throws IOException {
    new StoredFilter(StoredFilter.Kind.BLOOM, hashes(), bits(), words).writeTo(out);
  }

  /**
   * Reads what {@link #writeTo} wrote, and not a byte more.
   *
   * @throws IOException if the input is damaged, cut short, or not a Bloom filter
   */
  public static BloomFilter readFrom(InputStream in) throws IOException {
    StoredFilter stored = StoredFilter.readFrom(in, StoredFilter.Kind.BLOOM);
    return new BloomFilter(new BloomShape(stored.cells, stored.parameter), stored.words);
  }

  @Override
  public String toString() {
    return "BloomFilter(" + bits() + " bits, " + hashes() + " hashes)";
  }
}
