package io.bloomery.internal.budget;

import io.bloomery.internal.filter.RibbonFilter;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Tree;
import io.bloomery.options.FilterPolicy;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.function.LongSupplier;

/**
 * Shares out one amount of filter memory so that the fewest reads are wasted. A pure function.
 *
 * <p>A table that missing keys reach at rate q wastes q·2^-r reads with r Ribbon columns. Each
 * further column halves that, and costs in proportion to the table's keys. So columns are granted
 * one at a time, each to the table that gains most for each byte. Small runs end up with many,
 * because every miss asks them too and their columns are cheap. With evenly spread misses this is
 * the allocation of Dayan, Athanassoulis and Idreos ("Monkey"). What is too little for a last
 * column buys a part of one.
 */
public final class FilterBudget {
  /**
   * A loaded column counts for this much more, so that near ties do not trade it back and forth.
   */
  private static final double INCUMBENT_BONUS = 1.25;

  /**
   * What one table asks of the budget.
   *
   * @param missRate the share of missing keys that reach it
   * @param codeBytes what its first column costs beyond its words
   * @param loaded the words that it has now
   * @param available the most words that it can load
   */
  public record Claim(
      double missRate, long columnWords, long codeBytes, long loaded, long available) {
    public long bytesWith(long words) {
      return words == 0 ? 0 : codeBytes + words * Long.BYTES;
    }

    double wasteWith(long words) {
      return missRate * RibbonFilter.rateWith(words, columnWords);
    }
  }

  private record Bid(int claim, double gainPerByte) {}

  private FilterBudget() {}

  /**
   * Returns the bytes that {@code policy} allows the filters, if it is a budget.
   *
   * @param hashes how many keys and prefixes they hold. Counting may take reads
   */
  public static OptionalLong bytes(
      FilterPolicy policy, LongSupplier hashes, long rangeFilterBytes) {
    return switch (policy.kind()) {
      case NONE, BLOOM, BLOOM_FOR_RATE -> OptionalLong.empty();
      case RIBBON_WITHIN -> OptionalLong.of((long) policy.parameter());
      case RIBBON ->
          OptionalLong.of(
              (long) (policy.parameter() * hashes.getAsLong() / Byte.SIZE) + rangeFilterBytes);
    };
  }

  /**
   * Returns the most that the range filters of {@code tree} may take together. Of a fixed budget,
   * they get up to half of what Bloom filters leave, so that gets keep the other half.
   */
  public static long bytesForRanges(FilterPolicy policy, Tree tree) {
    return switch (policy.kind()) {
      case NONE -> 0;
      case BLOOM, BLOOM_FOR_RATE, RIBBON -> Long.MAX_VALUE;
      case RIBBON_WITHIN -> Math.max(0, (long) policy.parameter() - bloomBytes(tree)) / 2;
    };
  }

  static long bloomBytes(Tree tree) {
    return tree.tables().stream()
        .filter(table -> table.ribbon() == null)
        .mapToLong(Table::filterBytes)
        .sum();
  }

  /** Returns the words of columns for each claim. Together they take no more than {@code bytes}. */
  public static long[] grant(List<Claim> claims, long bytes) {
    long[] words = new long[claims.size()];
    PriorityQueue<Bid> bids =
        new PriorityQueue<>(
            Comparator.comparingDouble(Bid::gainPerByte).reversed().thenComparingInt(Bid::claim));
    for (int i = 0; i < words.length; i++) {
      bids.add(bid(i, claims.get(i), 0));
    }
    long left = bytes;
    for (Bid best = bids.poll(); best != null; best = bids.poll()) {
      int i = best.claim();
      Claim claim = claims.get(i);
      long wanted = Math.min(claim.available(), words[i] + claim.columnWords());
      long affordable = (left + claim.bytesWith(words[i]) - claim.codeBytes()) / Long.BYTES;
      long granted = Math.min(wanted, affordable);
      if (granted > words[i] && granted >= claim.columnWords()) {
        left -= claim.bytesWith(granted) - claim.bytesWith(words[i]);
        words[i] = granted;
        bids.add(bid(i, claim, granted));
      }
    }
    return words;
  }

  private static Bid bid(int index, Claim claim, long granted) {
    long next = granted + claim.columnWords();
    double gain = claim.wasteWith(next) * (next <= claim.loaded() ? INCUMBENT_BONUS : 1);
    return new Bid(index, gain / claim.columnWords());
  }

  /** Returns the reads that a miss is expected to waste on these tables. */
  public static double waste(List<Claim> claims, long[] words) {
    double waste = 0;
    for (int i = 0; i < words.length; i++) {
      waste += claims.get(i).wasteWith(words[i]);
    }
    return waste;
  }
}
