package io.bloomery.internal.range;

import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A context of a {@link KeyCode} that is being trained: what has followed it, and how often. */
final class Context {
  /** The end of a key is symbol 0, and byte b is symbol b + 1. */
  static final int SYMBOLS = 257;

  static final int CLUES = 256;

  /** Past this length a code halves the symbols and not their counts, so none has over 14 bits. */
  private static final int MAX_WEIGHED_BITS = 5;

  final int[] counts = new int[SYMBOLS];
  final @Nullable Context[] children = new Context[CLUES];

  /** The bits that this and its children save in the sample, less the price of their memory. */
  double gain;

  /** The shortest stretch of the numbers from 0 to 255 that has all those in use. */
  private record Span(int first, int length) {
    static Span of(IntPredicate isUsed) {
      int end = CLUES;
      while (end > 0 && !isUsed.test(end - 1)) {
        end--;
      }
      int first = 0;
      while (first < end && !isUsed.test(first)) {
        first++;
      }
      return new Span(first, end - first);
    }
  }

  static int symbolAt(byte[] key, int position) {
    return position < key.length ? (key[position] & 0xFF) + 1 : 0;
  }

  Stream<Context> andDescendants() {
    return Stream.concat(
        Stream.of(this),
        Arrays.stream(children).filter(Objects::nonNull).flatMap(Context::andDescendants));
  }

  int cells() {
    return KeyCode.HEAD_CELLS + clues().length + bytes().length;
  }

  private Span clues() {
    return Span.of(clue -> children[clue] != null);
  }

  private Span bytes() {
    return Span.of(b -> counts[b + 1] > 0);
  }

  void writeTo(CharBuffer out) {
    Span clues = clues();
    Span bytes = bytes();
    out.put((char) clues.first)
        .put((char) clues.length)
        .put((char) bytes.first)
        .put((char) bytes.length);
    int places = out.position();
    out.position(places + clues.length).put(codes(), bytes.first + 1, bytes.length);
    for (int i = 0; i < clues.length; i++) {
      Context child = children[clues.first + i];
      if (child != null) {
        out.put(places + i, (char) out.position());
        child.writeTo(out);
      }
    }
  }

  private char[] codes() {
    char[] codes = new char[SYMBOLS + 1];
    int[] seen = IntStream.range(0, SYMBOLS).filter(symbol -> counts[symbol] > 0).toArray();
    if (seen.length > 0) {
      assign(seen, 1, codes);
    }
    for (int symbol = SYMBOLS - 1; symbol >= 0; symbol--) {
      if (counts[symbol] == 0) {
        codes[symbol] = (char) (codes[symbol + 1] | KeyCode.UNSEEN);
      }
    }
    return codes;
  }

  /** Splits the symbols where their counts balance: a 0 for the lower, and a 1 for the others. */
  private void assign(int[] symbols, int code, char[] codes) {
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
    assign(Arrays.copyOfRange(symbols, 0, split), 2 * code, codes);
    assign(Arrays.copyOfRange(symbols, split, symbols.length), 2 * code + 1, codes);
  }
}
