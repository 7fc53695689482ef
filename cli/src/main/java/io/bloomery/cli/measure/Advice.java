package io.bloomery.cli.measure;

import io.bloomery.cli.inspect.Inspection;
import io.bloomery.internal.filter.FilterBlock;
import io.bloomery.internal.version.Tree;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;

/**
 * Filter memory against wasted reads for one store: as it is, and under other policies.
 *
 * @param isTooSmall whether no table has enough keys for a Ribbon filter. The choices then compare
 *     little but rounding, and there are no halvings
 * @param halvings the least Bloom filters that halve the wasted reads, and the least Ribbon filters
 *     if those are smaller still
 */
public record Advice(
    int sortedRuns,
    FilterForecast now,
    List<Choice> choices,
    boolean isTooSmall,
    List<Halving> halvings,
    List<String> unfilteredTables) {
  public static final int MAX_BITS_PER_KEY = 32;

  /** A little under half, since a filter that is built differs a little from its forecast. */
  private static final double HALF = 0.47;

  public record Choice(int bitsPerKey, FilterForecast bloom, FilterForecast ribbon) {}

  /** Filters of one kind, "Bloom" or "Ribbon", and the command that gives them to the store. */
  public record Halving(String kind, long bytes, String command) {}

  /** For the filters that {@code refilter} would build, under the store's own prefix rule. */
  public static Advice of(Inspection store) {
    return of(store.tree(), new FilterEntries(store.tree(), store.prefixRule()));
  }

  static Advice of(Tree tree, FilterEntries entries) {
    DoubleFunction<FilterForecast> bloom =
        bits -> FilterForecast.withBloom(tree, bits, entries::of);
    DoubleFunction<FilterForecast> ribbon =
        bits -> FilterForecast.withRibbon(tree, bits, entries::of);
    List<Choice> choices =
        IntStream.of(2, 4, 6, 8, 10, 12, 14, 16, 20)
            .mapToObj(bits -> new Choice(bits, bloom.apply(bits), ribbon.apply(bits)))
            .toList();
    FilterForecast now = FilterForecast.asLoaded(tree);
    List<Halving> halvings = new ArrayList<>();
    halving(now, bloom, "Bloom", "--bits-per-key").ifPresent(halvings::add);
    halving(now, ribbon, "Ribbon", "--ribbon")
        .filter(found -> halvings.stream().allMatch(other -> found.bytes < other.bytes))
        .ifPresent(halvings::add);
    List<String> unfiltered =
        tree.tables().stream()
            .filter(table -> table.filter() == null && table.index().blockCount() > 0)
            .map(table -> table.path().getFileName().toString())
            .toList();
    boolean isTooSmall =
        tree.tables().stream().allMatch(table -> entries.of(table) < FilterBlock.MIN_RIBBON_HASHES);
    return new Advice(
        tree.runCount(), now, choices, isTooSmall, isTooSmall ? List.of() : halvings, unfiltered);
  }

  private static Optional<Halving> halving(
      FilterForecast now, DoubleFunction<FilterForecast> withBits, String kind, String flag) {
    for (int halfBits = 2; halfBits <= 2 * MAX_BITS_PER_KEY; halfBits++) {
      FilterForecast forecast = withBits.apply(halfBits / 2.0);
      if (forecast.wastedReads() < HALF * now.wastedReads()) {
        String bits = BigDecimal.valueOf(halfBits / 2.0).stripTrailingZeros().toPlainString();
        return Optional.of(
            new Halving(kind, forecast.bytes(), "bloomery refilter DIR " + flag + " " + bits));
      }
    }
    return Optional.empty();
  }
}
