package io.bloomery.internal.range;

import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link KeyCode} for sorted keys. A sample of them decides which contexts are worth their
 * memory. Then all of them are counted, so that every byte of every key has a code.
 *
 * <p>It looks only at a key's sites: its positions from where it differs from the key before,
 * through its end. What comes earlier was counted with that other key.
 */
final class KeyCodeTrainer {
  /** The end of a key is symbol 0, and byte b is symbol b + 1. */
  private static final int SYMBOLS = 257;

  private static final int MAX_CONTEXT_BYTES = 4;
  private static final int SAMPLED_SITES = 1 << 16;
  private static final int MIN_SITES_OF_A_CONTEXT = 8;

  /** Past this length a code halves the symbols and not their counts, so none has over 14 bits. */
  private static final int MAX_WEIGHED_BITS = 5;

  /** A site is a key's number, and in these low bits a position. */
  private static final int POSITION_BITS = 10;

  private static final class Context {
    final @Nullable Context[] children = new Context[256];
    final int[] counts = new int[SYMBOLS];

    /** The bits that this and its children save in the sample, less the price of their memory. */
    double gain;
  }

  private final KeyList keys;

  /** How many bits of the sample a cell of memory must save. */
  private final double price;

  private KeyCodeTrainer(KeyList keys, double price) {
    this.keys = keys;
    this.price = price;
  }

  /** Returns a code of up to {@code maxBytes}, or else the smallest, which has one context. */
  static KeyCode train(KeyList keys, long maxBytes) {
    int[] all = IntStream.range(0, keys.size()).toArray();
    long siteCount =
        Arrays.stream(all).mapToLong(i -> keys.get(i).length + 1L - keys.shared(i)).sum();
    int step = (int) (1 + siteCount / SAMPLED_SITES);
    int[] sample =
        Arrays.stream(all)
            .filter(i -> i % step == 0)
            .flatMap(
                i ->
                    IntStream.rangeClosed(keys.shared(i), keys.get(i).length)
                        .map(position -> (i << POSITION_BITS) | position))
            .toArray();
    for (double price = 4.0 * Character.SIZE / step; ; price *= 2) {
      KeyCodeTrainer trainer = new KeyCodeTrainer(keys, price);
      Context root = trainer.grow(sample, 0, new double[SYMBOLS]);
      trainer.count(root);
      long cells = cellsOf(root);
      if (cells <= Math.min(Character.MAX_VALUE, maxBytes / Character.BYTES)
          || firstChild(root) == root.children.length) {
        CharBuffer out = CharBuffer.allocate((int) cells);
        write(root, out);
        return new KeyCode(out.array());
      }
    }
  }

  /** Returns the context of sites that agree on {@code depth} bytes before them. */
  private Context grow(int[] sites, int depth, double[] bitsInParent) {
    Context context = new Context();
    for (int site : sites) {
      context.counts[symbolAt(site, 0)]++;
    }
    double[] bits = new double[SYMBOLS];
    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
      int count = context.counts[symbol];
      if (count > 0 && count < sites.length) {
        bits[symbol] = Math.max(1, Math.log((double) sites.length / count) / Math.log(2));
      }
      context.gain += count * (bitsInParent[symbol] - bits[symbol]);
    }
    boolean isCertain = context.counts[symbolAt(sites[0], 0)] == sites.length;
    if (depth < MAX_CONTEXT_BYTES && !isCertain) {
      int[][] parts = bySymbolBefore(sites, depth + 1);
      for (int b = 0; b < context.children.length; b++) {
        Context child =
            parts[b + 1].length < MIN_SITES_OF_A_CONTEXT
                ? null
                : grow(parts[b + 1], depth + 1, bits);
        if (child != null && child.gain > 0) {
          context.children[b] = child;
          context.gain += child.gain;
        }
      }
    }
    context.gain -= price * ownCells(context);
    return context;
  }

  private int[][] bySymbolBefore(int[] sites, int distance) {
    int[] sizes = new int[SYMBOLS];
    for (int site : sites) {
      sizes[symbolAt(site, distance)]++;
    }
    int[][] parts = new int[SYMBOLS][];
    Arrays.setAll(parts, symbol -> new int[sizes[symbol]]);
    for (int site : sites) {
      int symbol = symbolAt(site, distance);
      parts[symbol][--sizes[symbol]] = site;
    }
    return parts;
  }

  private int symbolAt(int site, int distanceBack) {
    int position = site & ((1 << POSITION_BITS) - 1);
    return symbolAt(keys.get(site >>> POSITION_BITS), position - distanceBack);
  }

  private static int symbolAt(byte[] key, int position) {
    return position >= 0 && position < key.length ? (key[position] & 0xFF) + 1 : 0;
  }

  /** Replaces the counts of the sample by those of all keys, each in its longest context. */
  private void count(Context root) {
    clear(root);
    for (int i = 0; i < keys.size(); i++) {
      byte[] key = keys.get(i);
      for (int at = keys.shared(i); at <= key.length; at++) {
        Context context = root;
        for (int back = at - 1; back >= 0; back--) {
          Context child = context.children[key[back] & 0xFF];
          if (child == null) {
            break;
          }
          context = child;
        }
        context.counts[symbolAt(key, at)]++;
      }
    }
  }

  private static void clear(Context context) {
    Arrays.fill(context.counts, 0);
    for (Context child : context.children) {
      if (child != null) {
        clear(child);
      }
    }
  }

  private static void write(Context context, CharBuffer out) {
    int firstChild = firstChild(context);
    int children = childSpan(context);
    int firstByte = firstByte(context);
    int bytes = byteSpan(context);
    out.put((char) firstChild)
        .put((char) children)
        .put((char) (bytes == 0 ? 0 : firstByte))
        .put((char) bytes);
    int places = out.position();
    out.position(places + children).put(codesOf(context.counts), firstByte + 1, bytes);
    for (int i = 0; i < children; i++) {
      Context child = context.children[firstChild + i];
      if (child != null) {
        out.put(places + i, (char) out.position());
        write(child, out);
      }
    }
  }

  private static char[] codesOf(int[] counts) {
    char[] codes = new char[SYMBOLS + 1];
    int[] seen = IntStream.range(0, SYMBOLS).filter(symbol -> counts[symbol] > 0).toArray();
    if (seen.length > 0) {
      assign(seen, counts, 1, codes);
    }
    for (int symbol = SYMBOLS - 1; symbol >= 0; symbol--) {
      if (counts[symbol] == 0) {
        codes[symbol] = (char) (codes[symbol + 1] | KeyCode.UNSEEN);
      }
    }
    return codes;
  }

  /** Splits the symbols where their counts balance: a 0 for the lower, and a 1 for the others. */
  private static void assign(int[] symbols, int[] counts, int code, char[] codes) {
    if (symbols.length == 1) {
      codes[symbols[0]] = (char) code;
      return;
    }
    int split = symbols.length / 2;
    if (code < 1 << MAX_WEIGHED_BITS) {
      long total = Arrays.stream(symbols).mapToLong(symbol -> counts[symbol]).sum();
      long lower = counts[symbols[0]];
      for (split = 1; 2 * lower + counts[symbols[split]] < total; split++) {
        lower += counts[symbols[split]];
      }
    }
    assign(Arrays.copyOfRange(symbols, 0, split), counts, 2 * code, codes);
    assign(Arrays.copyOfRange(symbols, split, symbols.length), counts, 2 * code + 1, codes);
  }

  private static long cellsOf(Context context) {
    long cells = ownCells(context);
    for (Context child : context.children) {
      cells += child == null ? 0 : cellsOf(child);
    }
    return cells;
  }

  private static int ownCells(Context context) {
    return KeyCode.HEAD_CELLS + childSpan(context) + byteSpan(context);
  }

  private static int firstChild(Context context) {
    int b = 0;
    while (b < context.children.length && context.children[b] == null) {
      b++;
    }
    return b;
  }

  private static int childSpan(Context context) {
    int end = context.children.length;
    while (end > 0 && context.children[end - 1] == null) {
      end--;
    }
    return Math.max(0, end - firstChild(context));
  }

  private static int firstByte(Context context) {
    int b = 0;
    while (b < 256 && context.counts[b + 1] == 0) {
      b++;
    }
    return b;
  }

  private static int byteSpan(Context context) {
    int end = 256;
    while (end > 0 && context.counts[end] == 0) {
      end--;
    }
    return Math.max(0, end - firstByte(context));
  }
}
