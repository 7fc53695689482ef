package io.bloomery.internal.filter;

import static io.bloomery.internal.base.MalformedException.require;

import io.bloomery.internal.base.ByteReader;
import io.bloomery.internal.base.ByteWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Which equation of a {@link RibbonFilter} belongs to a hash: the layers of slots, and for each
 * bucket of 128 starts how many of them are bumped to the next layer. Immutable once built.
 */
final class RibbonLayout {
  /** An equation covers this many neighbouring slots, and a word holds one column of as many. */
  static final int WIDTH = Long.SIZE;

  static final int BUCKET = 128;
  static final int MAX_LAYERS = 16;

  /** The choices of how many of a bucket's first starts are bumped. Two bits name one. */
  private static final int[] THRESHOLDS = {0, 18, 42, BUCKET};

  private static final int MAX_WORDS = 1 << 24;

  /** One layer: {@code words} × 64 slots, after the {@code firstWord} × 64 of earlier layers. */
  static final class Layer {
    final int firstWord;
    final int words;
    private final int starts;
    private final byte[] codes;

    Layer(int firstWord, int words) {
      this(firstWord, words, new byte[codeBytes(words)]);
    }

    private Layer(int firstWord, int words, byte[] codes) {
      this.firstWord = firstWord;
      this.words = words;
      this.starts = (words - 1) * WIDTH + 1;
      this.codes = codes;
    }

    /** Two words are a bucket, and four buckets' codes a byte. */
    private static int codeBytes(int words) {
      return (words + 7) / 8;
    }

    int starts() {
      return starts;
    }

    int startOf(long draw) {
      return KeyHash.scale(draw, starts);
    }

    boolean isBumped(int start) {
      int bucket = start >>> 7;
      int code = (codes[bucket >>> 2] >>> (2 * (bucket & 3))) & 3;
      return (start & (BUCKET - 1)) < THRESHOLDS[code];
    }

    /** Bumps {@code start}, and with it as few of its bucket's other starts as two bits allow. */
    void bump(int start) {
      int code = 1;
      while (THRESHOLDS[code] <= start % BUCKET) {
        code++;
      }
      int bucket = start / BUCKET;
      codes[bucket / 4] |= (byte) (code << (2 * (bucket % 4)));
    }
  }

  final long seed;
  final Layer[] layers;

  RibbonLayout(long seed, List<Layer> layers) {
    this.seed = seed;
    this.layers = layers.toArray(Layer[]::new);
  }

  /** The top half picks the start, and the low twenty bits are the fingerprint. */
  static long draw(long state, int layer) {
    return KeyHash.draw(state, 2 * layer);
  }

  /**
   * Bit i says whether the slot i places after the start is in the equation. The first always is.
   */
  static long coefficients(long state, int layer) {
    return KeyHash.draw(state, 2 * layer + 1) | 1;
  }

  /** Returns the words of one column, over all layers. */
  int words() {
    Layer last = layers[layers.length - 1];
    return last.firstWord + last.words;
  }

  int codeBytes() {
    return Arrays.stream(layers).mapToInt(layer -> layer.codes.length).sum();
  }

  void writeTo(ByteWriter out) {
    out.writeLong(seed);
    out.writeVarint(layers.length);
    for (Layer layer : layers) {
      out.writeVarint(layer.words);
      out.writeSized(layer.codes);
    }
  }

  static RibbonLayout readFrom(ByteReader in) {
    long seed = in.readLong();
    List<Layer> layers = new ArrayList<>();
    int firstWord = 0;
    for (int left = in.readVarint(MAX_LAYERS); left > 0; left--) {
      int words = in.readVarint(MAX_WORDS - firstWord);
      byte[] codes = in.readSized();
      require(words > 0 && codes.length == Layer.codeBytes(words), "a Ribbon layer is misshapen");
      require(
          left > 1 || Arrays.equals(codes, new byte[codes.length]), "the last Ribbon layer bumps");
      layers.add(new Layer(firstWord, words, codes));
      firstWord += words;
    }
    require(!layers.isEmpty(), "a Ribbon filter has no layer");
    return new RibbonLayout(seed, layers);
  }
}
