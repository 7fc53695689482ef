package io.bloomery.cli.measure;

import io.bloomery.cli.inspect.FilterForecast;
import io.bloomery.internal.table.Table;
import io.bloomery.internal.version.Tree;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Filter memory against wasted reads for one store: as it is, and under other policies. */
public record Advice(
    int sortedRuns, FilterForecast now, List<Choice> choices, List<String> unfilteredTables) {
  public record Choice(int bitsPerKey, FilterForecast bloom, FilterForecast ribbon) {}

  /** For filters of the keys and prefixes that they hold now. */
  public static Advice of(Tree tree) {
    return of(tree, table -> table.filterBlock().hashCount());
  }

  /**
   * Returns the smallest filters of one kind that waste at most half of {@code reads}, if any do.
   */
  public static Optional<FilterForecast> halving(
      Tree tree, double reads, Function<Choice, FilterForecast> kind) {
    return IntStream.rangeClosed(1, 32)
        .mapToObj(bits -> kind.apply(choice(tree, bits, table -> table.filterBlock().hashCount())))
        .filter(forecast -> forecast.wastedReads() <= reads / 2)
        .findFirst();
  }

  private static Choice choice(Tree tree, int bits, ToIntFunction<Table> entries) {
    return new Choice(
        bits,
        FilterForecast.withBloom(tree, bits, entries),
        FilterForecast.withRibbon(tree, bits, entries));
  }

  static Advice of(Tree tree, ToIntFunction<Table> entries) {
    List<Choice> choices =
        IntStream.of(2, 4, 6, 8, 10, 12, 14, 16, 20)
            .mapToObj(bits -> choice(tree, bits, entries))
            .toList();
    List<String> unfiltered =
        tree.tables().stream()
            .filter(table -> table.filter() == null && table.index().blockCount() > 0)
            .map(table -> table.path().getFileName().toString())
            .toList();
    return new Advice(tree.runCount(), FilterForecast.asLoaded(tree), choices, unfiltered);
  }
}
