package io.bloomery.internal.range;

import static io.bloomery.internal.range.Context.SYMBOLS;

import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Makes a {@link KeyCode} for sorted keys. A sample of them decides which contexts are worth their
 * memory. Then all of them are counted, so that every byte of every key has a code.
 *
 * <p>It looks only at a key's sites: its positions from where it differs from the key before,
 * through its end. What comes earlier was counted with that other key.
 */
final class KeyCodeTrainer {
  private static final int MAX_CLUES = 8;
  private static final int SAMPLED_SITES = 1 << 16;
  private static final int MIN_SITES_OF_A_CONTEXT = 8;

  /** At first, a bit of memory must save this many in the codes of the keys. */
  private static final double FIRST_PRICE = 2;

  /** A site is a key's number, and in these low bits a position. */
  private static final int POSITION_BITS = 10;

  private final KeyList keys;
  private final boolean usesPosition;

  /** How many bits of the sample a cell of memory must save. */
  private final double price;

  private final Context root;

  private KeyCodeTrainer(KeyList keys, int[] sample, double price, boolean usesPosition) {
    this.keys = keys;
    this.price = price;
    this.usesPosition = usesPosition;
    this.root = grow(sample, 0, new double[SYMBOLS]);
  }

  /** Returns a code of up to {@code maxBytes}, or else the smallest, which has one context. */
  static KeyCode train(KeyList keys, long maxBytes) {
    long sites =
        IntStream.range(0, keys.size())
            .mapToLong(i -> keys.get(i).length + 1L - keys.shared(i))
            .sum();
    int step = (int) (1 + sites / SAMPLED_SITES);
    int[] sample =
        IntStream.iterate(0, i -> i < keys.size(), i -> i + step)
            .flatMap(
                i ->
                    IntStream.rangeClosed(keys.shared(i), keys.get(i).length)
                        .map(at -> (i << POSITION_BITS) | at))
            .toArray();
    for (double price = FIRST_PRICE * Character.SIZE / step; ; price *= 2) {
      KeyCodeTrainer byBytes = new KeyCodeTrainer(keys, sample, price, false);
      KeyCodeTrainer byPosition = new KeyCodeTrainer(keys, sample, price, true);
      KeyCodeTrainer best = byPosition.root.gain > byBytes.root.gain ? byPosition : byBytes;
      best.countAllKeys();
      int cells = best.root.andDescendants().mapToInt(Context::cells).sum();
      if (cells <= Math.min(Character.MAX_VALUE, maxBytes / Character.BYTES)
          || cells == best.root.cells()) {
        CharBuffer out = CharBuffer.allocate(cells);
        best.root.writeTo(out);
        return new KeyCode(out.array(), best.usesPosition);
      }
    }
  }

  /** Returns the context of sites that agree on so many clues. */
  private Context grow(int[] sites, int clues, double[] bitsInParent) {
    Context context = new Context();
    for (int site : sites) {
      context.counts[Context.symbolAt(keyOf(site), positionOf(site))]++;
    }
    double[] bits = new double[SYMBOLS];
    double allBits = 0;
    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
      int count = context.counts[symbol];
      if (count > 0 && count < sites.length) {
        bits[symbol] = Math.max(1, Math.log((double) sites.length / count) / Math.log(2));
      }
      allBits += count * bits[symbol];
      context.gain += count * (bitsInParent[symbol] - bits[symbol]);
    }
    if (clues < MAX_CLUES && allBits > price * KeyCode.HEAD_CELLS) {
      int[][] parts = byClue(sites, clues);
      for (int clue = 0; clue < Context.CLUES; clue++) {
        Context child =
            parts[clue].length < MIN_SITES_OF_A_CONTEXT ? null : grow(parts[clue], clues + 1, bits);
        if (child != null && child.gain > 0) {
          context.children[clue] = child;
          context.gain += child.gain;
        }
      }
    }
    context.gain -= price * context.cells();
    return context;
  }

  private int[][] byClue(int[] sites, int number) {
    int[] clues = new int[sites.length];
    int[] sizes = new int[Context.CLUES];
    for (int i = 0; i < sites.length; i++) {
      clues[i] = KeyCode.clue(keyOf(sites[i]), positionOf(sites[i]), number, usesPosition);
      if (clues[i] != KeyCode.NO_CLUE) {
        sizes[clues[i]]++;
      }
    }
    int[][] parts = new int[Context.CLUES][];
    int[] none = {};
    Arrays.setAll(parts, clue -> sizes[clue] == 0 ? none : new int[sizes[clue]]);
    for (int i = 0; i < sites.length; i++) {
      if (clues[i] != KeyCode.NO_CLUE) {
        parts[clues[i]][--sizes[clues[i]]] = sites[i];
      }
    }
    return parts;
  }

  private byte[] keyOf(int site) {
    return keys.get(site >>> POSITION_BITS);
  }

  private static int positionOf(int site) {
    return site & ((1 << POSITION_BITS) - 1);
  }

  /** Replaces the counts of the sample by those of all keys, each site in its deepest context. */
  private void countAllKeys() {
    root.andDescendants().forEach(context -> Arrays.fill(context.counts, 0));
    for (int i = 0; i < keys.size(); i++) {
      byte[] key = keys.get(i);
      for (int at = keys.shared(i); at <= key.length; at++) {
        contextAt(key, at).counts[Context.symbolAt(key, at)]++;
      }
    }
  }

  private Context contextAt(byte[] key, int position) {
    Context context = root;
    for (int number = 0; ; number++) {
      int clue = KeyCode.clue(key, position, number, usesPosition);
      Context child = clue == KeyCode.NO_CLUE ? null : context.children[clue];
      if (child == null) {
        return context;
      }
      context = child;
    }
  }
}
