package io.bloomery.internal.filter;

import static io.bloomery.internal.filter.RibbonLayout.WIDTH;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import io.bloomery.internal.base.Prefetch;
import io.bloomery.stats.FilterKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/**
 * A bumped Ribbon filter (Dillinger, Hübschle-Schneider, Sanders and Walzer, "Fast Succinct
 * Retrieval and Approximate Membership Using Ribbon"), with some of its columns in memory.
 *
 * <p><b>A filter as equations.</b> Take a column of bits, one for each slot. A key's hash picks
 * some slots and one more bit, its fingerprint, and demands that the slots XOR to that bit. Solve
 * these equations for all the keys, and store the column. Every stored key then meets its demand,
 * and any other key meets its own by luck, half the time. With r columns, each solved for another
 * fingerprint bit, it passes once in 2^r. As n equations need barely more than n unknowns, that
 * takes r bits a key, the least that any filter can. A Bloom filter needs 44% more.
 *
 * <p><b>The ribbon.</b> Solving n equations takes n^3 steps in general. Here each key's slots lie
 * within 64 places of its start, so the matrix is a narrow ribbon along the diagonal, an equation
 * is one long, and elimination is a few XORs a key. See {@link RibbonBuilder}.
 *
 * <p><b>Bumping.</b> Starts are random, so some stretches get more equations than they have slots.
 * Spare slots would cure that, and waste space everywhere. Instead there are too few slots on
 * purpose, so that nearly all get used. The keys that do not fit are bumped to a second layer, a
 * twentieth of the size, and so on. Two bits for each bucket of starts record who was bumped.
 *
 * <p><b>Columns are independent.</b> Dropping one halves the filter's power and leaves it correct.
 * So a table stores twenty, and loads as many as the store's budget grants it today.
 */
public final class RibbonFilter implements TableFilter {
  public static final int STORED_COLUMNS = 20;

  /** Checked before the first branch. One missing key in 32 gets past them. */
  private static final int FIRST_COLUMNS = 5;

  private final RibbonLayout layout;
  private final int columns;

  /** The columns, interleaved word by word, so that a query reads one stretch of memory. */
  private final long[] words;

  /** The start of the next column, for a budget that has no room for all of it. */
  private final long[] part;

  RibbonFilter(RibbonLayout layout, int columns, long[] words) {
    this(layout, columns, words, new long[0]);
  }

  private RibbonFilter(RibbonLayout layout, int columns, long[] words, long[] part) {
    this.part = part;
    this.layout = layout;
    this.columns = columns;
    this.words = words;
  }

  /** Reads a filter's head, and returns it with no column loaded. */
  static RibbonFilter readFrom(ByteReader in) {
    return new RibbonFilter(RibbonLayout.readFrom(in), 0, new long[0]);
  }

  @Override
  public boolean mayContain(long hash) {
    long state = hash ^ layout.seed;
    for (int number = 0; ; number++) {
      RibbonLayout.Layer layer = layout.layers[number];
      long draw = RibbonLayout.draw(state, number);
      int start = layer.startOf(draw);
      if (!layer.isBumped(start)) {
        int slot = layer.firstWord * WIDTH + start;
        return isSolved(slot, RibbonLayout.coefficients(state, number), (int) draw);
      }
    }
  }

  private boolean isSolved(int slot, long coefficients, int fingerprint) {
    // The 64 slots lie in two words, unless they start a word; then the second mask is empty.
    int shift = slot & (WIDTH - 1);
    long lowMask = coefficients << shift;
    long highMask = (coefficients >>> 1) >>> (WIDTH - 1 - shift);
    int low = (slot >>> 6) * columns;
    int high = shift == 0 ? low : low + columns;
    int column = 0;
    if (columns >= FIRST_COLUMNS) {
      int sums =
          sum(low, lowMask, high, highMask)
              | (sum(low + 1, lowMask, high + 1, highMask) << 1)
              | (sum(low + 2, lowMask, high + 2, highMask) << 2)
              | (sum(low + 3, lowMask, high + 3, highMask) << 3)
              | (sum(low + 4, lowMask, high + 4, highMask) << 4);
      if (sums != (fingerprint & ((1 << FIRST_COLUMNS) - 1))) {
        return false;
      }
      column = FIRST_COLUMNS;
    }
    int wrong = 0;
    for (; column < columns; column++) {
      wrong |= sum(low + column, lowMask, high + column, highMask) ^ (fingerprint >>> column);
    }
    if (isInPart(slot)) {
      int word = slot >>> 6;
      wrong |=
          Long.bitCount((part[word] & lowMask) ^ (part[shift == 0 ? word : word + 1] & highMask))
              ^ (fingerprint >>> columns);
    }
    return (wrong & 1) == 0;
  }

  private boolean isInPart(int slot) {
    return slot + WIDTH <= part.length * WIDTH;
  }

  /** XORs the chosen slots of one column, which is to ask whether an odd number of them are set. */
  private int sum(int low, long lowMask, int high, long highMask) {
    return Long.bitCount((words[low] & lowMask) ^ (words[high] & highMask)) & 1;
  }

  @Override
  public int placeOf(long hash) {
    return (layout.layers[0].startOf(RibbonLayout.draw(hash ^ layout.seed, 0)) >>> 6) * columns;
  }

  @Override
  public void prefetch(int low) {
    if (columns > 0) {
      int last = Math.min(words.length - 1, low + columns + FIRST_COLUMNS);
      Prefetch.keep(words[low] ^ words[(low + last) >>> 1] ^ words[last]);
    }
  }

  @Override
  public FilterProbe probe(long hash) {
    long state = hash ^ layout.seed;
    int number = 0;
    while (layout.layers[number].isBumped(
        layout.layers[number].startOf(RibbonLayout.draw(state, number)))) {
      number++;
    }
    long draw = RibbonLayout.draw(state, number);
    int slot = layout.layers[number].firstWord * WIDTH + layout.layers[number].startOf(draw);
    long coefficients = RibbonLayout.coefficients(state, number);
    List<FilterProbe.Word> seen = new ArrayList<>();
    for (int column = 0; column < columns + (isInPart(slot) ? 1 : 0); column++) {
      long slots = 0;
      for (int i = 0; i < WIDTH; i++) {
        int word = (slot + i) / WIDTH;
        slots |=
            (((column < columns ? words[word * columns + column] : part[word]) >>> (slot + i)) & 1)
                << i;
      }
      boolean matches = Long.bitCount(slots & coefficients) % 2 == ((draw >>> column) & 1);
      seen.add(new FilterProbe.Word(slots, coefficients, matches));
    }
    return new FilterProbe(kind(), slot, seen);
  }

  @Override
  public void describe(BiConsumer<String, Object> fields) {
    fields.accept("seed", HexFormat.of().toHexDigits(layout.seed));
    fields.accept("layer count", layout.layers.length);
    fields.accept("words", layout.words());
    fields.accept("columns", STORED_COLUMNS);
  }

  public int columns() {
    return columns;
  }

  /** Returns the words of each column. */
  public int columnWords() {
    return layout.words();
  }

  /** Returns a loaded column, as it is stored. */
  public long[] column(int column) {
    long[] bits = new long[columnWords()];
    Arrays.setAll(bits, word -> words[word * columns + column]);
    return bits;
  }

  /**
   * Returns this filter with {@code count} words of columns. Those that it lacks come from {@code
   * stored}. They may end within a column, which then serves the keys that start there.
   */
  public RibbonFilter withWords(long count, IntFunction<long[]> stored) {
    int whole = (int) (count / columnWords());
    int rest = (int) (count % columnWords());
    long[] last =
        rest == 0 || (whole == columns && rest <= part.length)
            ? part
            : whole < columns ? column(whole) : stored.apply(whole);
    return new RibbonFilter(
        layout,
        whole,
        whole == columns ? words : interleave(whole, stored),
        Arrays.copyOf(last, rest));
  }

  public long loadedWords() {
    return (long) words.length + part.length;
  }

  public long storedWords() {
    return (long) STORED_COLUMNS * columnWords();
  }

  private long[] interleave(int count, IntFunction<long[]> stored) {
    long[] next = new long[columnWords() * count];
    for (int column = 0; column < count; column++) {
      long[] bits = column < columns ? column(column) : stored.apply(column);
      for (int word = 0; word < bits.length; word++) {
        next[word * count + column] = bits[word];
      }
    }
    return next;
  }

  /** Returns the bytes of the bump codes, which are needed as soon as any column is. */
  public int codeBytes() {
    return layout.codeBytes();
  }

  @Override
  public FilterKind kind() {
    return FilterKind.RIBBON;
  }

  @Override
  public long memoryBytes() {
    return codeBytes() + loadedWords() * Long.BYTES;
  }

  @Override
  public double falsePositiveRate() {
    return rateWith(loadedWords(), columnWords());
  }

  /**
   * Returns the false positive rate with so many words. A part of a column halves it for that share
   * of the keys.
   */
  public static double rateWith(long words, long columnWords) {
    return Math.scalb(1 - (words % columnWords) / 2.0 / columnWords, (int) -(words / columnWords));
  }

  @Override
  public void writeTo(ByteWriter out) {
    layout.writeTo(out);
  }
}
