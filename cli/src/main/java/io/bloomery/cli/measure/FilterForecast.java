package io.bloomery.cli.measure;

import io.bloomery.internal.budget.EvenMisses;
import io.bloomery.internal.budget.FilterBudget;
import io.bloomery.internal.filter.BlockedBloom;
import io.bloomery.internal.filter.BloomMath;
import io.bloomery.internal.filter.FilterBlock;
import io.bloomery.internal.filter.RibbonFilter;
import io.bloomery.internal.filter.TableFilter;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * What a tree's filters would cost and waste if all were rebuilt under another policy, for missing
 * keys that are spread like the stored ones. It builds and reads nothing.
 *
 * @param wastedReads the blocks that a miss is expected to read
 */
public record FilterForecast(long bytes, double wastedReads) {
  /**
   * A bumped Ribbon filter leaves about this share of its slots empty, and part of its last word.
   */
  private static final double RIBBON_SLOTS_PER_KEY = 1.004;

  /** For the filters that are loaded now. */
  static FilterForecast asLoaded(Tree tree) {
    List<Table> tables = tree.tables();
    double[] rates = missRates(tree);
    long bytes = 0;
    double waste = 0;
    for (int i = 0; i < rates.length; i++) {
      TableFilter filter = tables.get(i).filter();
      bytes += filter == null ? 0 : filter.memoryBytes();
      waste += rates[i] * (filter == null ? 1 : filter.falsePositiveRate());
    }
    return new FilterForecast(bytes, waste);
  }

  /** {@code hashesOf} counts the keys and prefixes that a table's new filter would hold. */
  static FilterForecast withBloom(Tree tree, double bitsPerKey, ToIntFunction<Table> hashesOf) {
    List<Table> tables = tree.tables();
    double[] rates = missRates(tree);
    FilterForecast total = new FilterForecast(0, 0);
    for (int i = 0; i < rates.length; i++) {
      total = total.plusBloom(hashesOf.applyAsInt(tables.get(i)), rates[i], bitsPerKey);
    }
    return total;
  }

  static FilterForecast withRibbon(
      Tree tree, double averageBitsPerKey, ToIntFunction<Table> hashesOf) {
    List<Table> tables = tree.tables();
    double[] rates = missRates(tree);
    FilterForecast small = new FilterForecast(0, 0);
    List<FilterBudget.Claim> claims = new ArrayList<>();
    for (int i = 0; i < rates.length; i++) {
      int hashes = hashesOf.applyAsInt(tables.get(i));
      if (hashes < FilterBlock.MIN_RIBBON_HASHES) {
        small = small.plusBloom(hashes, rates[i], FilterBlock.SMALL_TABLE_BITS_PER_KEY);
      } else {
        long words = Math.round(hashes * RIBBON_SLOTS_PER_KEY / Long.SIZE) + 1;
        claims.add(
            new FilterBudget.Claim(
                rates[i], words, words / 8 + 2, 0, words * RibbonFilter.STORED_COLUMNS));
      }
    }
    long allHashes = tables.stream().mapToLong(hashesOf::applyAsInt).sum();
    long budget = (long) (averageBitsPerKey * allHashes / Byte.SIZE);
    long[] granted = FilterBudget.grant(claims, budget - small.bytes);
    long bytes =
        IntStream.range(0, granted.length)
            .mapToLong(i -> claims.get(i).bytesWith(granted[i]))
            .sum();
    return new FilterForecast(
        small.bytes + bytes, small.wastedReads + FilterBudget.waste(claims, granted));
  }

  /** A table of range deletions alone has no block that a miss could read. */
  private static double[] missRates(Tree tree) {
    List<Table> tables = tree.tables();
    double[] even = EvenMisses.rates(tree);
    return IntStream.range(0, even.length)
        .mapToDouble(i -> tables.get(i).index().blockCount() == 0 ? 0 : even[i])
        .toArray();
  }

  private FilterForecast plusBloom(int hashCount, double missRate, double bitsPerKey) {
    int hashes = Math.max(1, hashCount);
    long size = BlockedBloom.bytesFor(hashes, bitsPerKey);
    double rate = BloomMath.rate(8.0 * size / hashes, BloomMath.bestProbes(bitsPerKey));
    return new FilterForecast(bytes + size, wastedReads + missRate * rate);
  }
}
