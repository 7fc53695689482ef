package io.bloomery.internal.filter;

import static io.bloomery.internal.filter.RibbonFilter.STORED_COLUMNS;
import static io.bloomery.internal.filter.RibbonLayout.BUCKET;
import static io.bloomery.internal.filter.RibbonLayout.WIDTH;

import io.bloomery.internal.base.LongList;
import io.bloomery.internal.filter.RibbonLayout.Layer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Solves the equations of one layer of a {@link RibbonFilter}, by Gaussian elimination as they
 * arrive. Each slot holds at most one equation, the one whose first unknown it is. A newcomer that
 * finds its slot taken is XORed with the holder, which clears that unknown, and tries its next.
 */
public final class RibbonBuilder {
  /** A layer gets this many keys for each slot, so that hardly a slot stays empty. */
  private static final double OVERLOAD = 1.05;

  /** This few keys go into a last layer, which has room for all and bumps none. */
  private static final int LAST_LAYER_KEYS = 120;

  /** With the bump codes, this is within 2% of the least space that any filter can take. */
  private static final double MAX_SLOTS_PER_KEY = 1.017;

  private static final int MIN_KEYS_TO_RETRY = 10_000;
  private static final int MAX_RETRIES = 32;

  private static final int FINGERPRINT_MASK = (1 << STORED_COLUMNS) - 1;
  private static final int REDUNDANT = -1;
  private static final int CONTRADICTED = -2;

  private final Layer layer;
  private final int number;
  private final long[] equations;
  private final int[] fingerprints;
  private final LongList bumped = new LongList();

  /** Builds a filter with all its columns. The same hashes and seed always give the same filter. */
  public static RibbonFilter build(long[] hashes, long seed) {
    RibbonFilter filter = buildOnce(hashes, seed);
    for (int retry = 1; retry <= MAX_RETRIES && wasUnlucky(filter, hashes.length); retry++) {
      filter = buildOnce(hashes, KeyHash.draw(seed, retry));
    }
    return filter;
  }

  /** Each layer ends in some empty slots. Only in a small filter can they add up to much. */
  private static boolean wasUnlucky(RibbonFilter filter, int keys) {
    return keys >= MIN_KEYS_TO_RETRY
        && (double) filter.columnWords() * WIDTH > MAX_SLOTS_PER_KEY * keys;
  }

  private static RibbonFilter buildOnce(long[] hashes, long seed) {
    List<RibbonBuilder> built = new ArrayList<>();
    long[] states = Arrays.stream(hashes).map(hash -> hash ^ seed).toArray();
    int firstWord = 0;
    do {
      RibbonBuilder next = buildLayer(built.size(), firstWord, states);
      built.add(next);
      firstWord += next.layer.words;
      states = next.bumped.toArray();
    } while (states.length > 0);

    long[] words = new long[firstWord * STORED_COLUMNS];
    built.forEach(builder -> builder.solveInto(words));
    RibbonLayout layout = new RibbonLayout(seed, built.stream().map(each -> each.layer).toList());
    return new RibbonFilter(layout, STORED_COLUMNS, words);
  }

  private static RibbonBuilder buildLayer(int number, int firstWord, long[] states) {
    if (states.length > LAST_LAYER_KEYS && number < RibbonLayout.MAX_LAYERS - 1) {
      int words = (int) (states.length / OVERLOAD / WIDTH);
      RibbonBuilder overloaded =
          new RibbonBuilder(number, new Layer(firstWord, Math.max(2, words)), states);
      // A layer of one bucket may bump all its keys, and the next would be as small and fare no
      // better.
      if (overloaded.bumped.size() <= states.length / 2) {
        return overloaded;
      }
    }
    // Each size gives every key a new start, and more room, so one of the first few succeeds.
    for (int words = states.length / WIDTH + 1; ; words += 1 + words / 8) {
      RibbonBuilder last = new RibbonBuilder(number, new Layer(firstWord, words), states);
      if (last.bumped.size() == 0) {
        return last;
      }
    }
  }

  private RibbonBuilder(int number, Layer layer, long[] states) {
    this.number = number;
    this.layer = layer;
    this.equations = new long[layer.words * WIDTH];
    this.fingerprints = new int[layer.words * WIDTH];
    long[] sorted = new long[states.length];
    int[] firstAt = sortByStart(states, sorted);
    for (int start = 0; start < layer.starts(); start += BUCKET) {
      insertBucket(sorted, firstAt[start], firstAt[Math.min(start + BUCKET, layer.starts())]);
    }
  }

  private int startOf(long state) {
    return layer.startOf(RibbonLayout.draw(state, number));
  }

  /** A counting sort. Returns, for each start, where its keys begin in {@code sorted}. */
  private int[] sortByStart(long[] states, long[] sorted) {
    int[] firstAt = new int[layer.starts() + 1];
    for (long state : states) {
      firstAt[startOf(state)]++;
    }
    for (int start = 1; start < firstAt.length; start++) {
      firstAt[start] += firstAt[start - 1];
    }
    for (long state : states) {
      sorted[--firstAt[startOf(state)]] = state;
    }
    return firstAt;
  }

  /**
   * Inserts a bucket's keys from its far end, because the near end is where the previous bucket has
   * taken slots. When one does not fit, the near end is bumped. Those of its keys that did fit were
   * the last to go in, so no other equation depends on them, and they can be taken out again.
   */
  private void insertBucket(long[] states, int from, int to) {
    int[] slots = new int[to - from];
    for (int i = to - 1; i >= from; i--) {
      slots[i - from] = insert(states[i]);
      if (slots[i - from] == CONTRADICTED) {
        layer.bump(startOf(states[i]));
        for (int j = from; j < to && layer.isBumped(startOf(states[j])); j++) {
          bumped.add(states[j]);
          if (j > i && slots[j - from] >= 0) {
            equations[slots[j - from]] = 0;
            fingerprints[slots[j - from]] = 0;
          }
        }
        return;
      }
    }
  }

  /** Returns the slot that the equation took, or else why it took none. */
  private int insert(long state) {
    long draw = RibbonLayout.draw(state, number);
    int slot = layer.startOf(draw);
    long equation = RibbonLayout.coefficients(state, number);
    int fingerprint = (int) draw & FINGERPRINT_MASK;
    while (equations[slot] != 0) {
      equation ^= equations[slot];
      fingerprint ^= fingerprints[slot];
      if (equation == 0) {
        return fingerprint == 0 ? REDUNDANT : CONTRADICTED;
      }
      int skipped = Long.numberOfTrailingZeros(equation);
      slot += skipped;
      equation >>>= skipped;
    }
    equations[slot] = equation;
    fingerprints[slot] = fingerprint;
    return slot;
  }

  /** Back substitution: from the last slot on, each equation has one unknown left, its own slot. */
  private void solveInto(long[] words) {
    long[] solved = new long[STORED_COLUMNS];
    for (int slot = equations.length - 1; slot >= 0; slot--) {
      long equation = equations[slot];
      int fingerprint = fingerprints[slot];
      for (int column = 0; column < STORED_COLUMNS; column++) {
        long later = solved[column] << 1;
        solved[column] = later | ((Long.bitCount(later & equation) ^ (fingerprint >>> column)) & 1);
      }
      if (slot % WIDTH == 0) {
        int word = layer.firstWord + slot / WIDTH;
        System.arraycopy(solved, 0, words, word * STORED_COLUMNS, STORED_COLUMNS);
      }
    }
  }
}
