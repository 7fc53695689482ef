package io.bloomery.internal.metrics;

import static java.util.Objects.requireNonNull;

import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * A store's figures at one moment.
 *
 * @param numbers a value for each {@link Figure}
 * @param work how many flushes and merges were done for each reason
 */
public record StoreFigures(
    Map<String, Long> numbers,
    Map<String, Long> work,
    List<TableStats> tableStats,
    OptionalLong filterBudgetBytes,
    Optional<Throwable> writeFailure,
    List<String> damagedTables)
    implements Stats {

  /** Returns the numbers under their public names. Every figure must have one. */
  public static Map<String, Long> byName(Map<Figure, Long> figures) {
    Map<String, Long> numbers = new LinkedHashMap<>();
    for (Figure figure : Figure.values()) {
      numbers.put(figure.key(), requireNonNull(figures.get(figure), figure.key()));
    }
    return numbers;
  }

  /** Returns the figures of a closed store, which holds nothing and so has only its counters. */
  public static StoreFigures ofClosed(Map<Figure, Long> counts, Map<String, Long> work) {
    Map<Figure, Long> figures = new EnumMap<>(counts);
    for (Figure figure : Figure.values()) {
      figures.putIfAbsent(figure, 0L);
    }
    return new StoreFigures(
        byName(figures), work, List.of(), OptionalLong.empty(), Optional.empty(), List.of());
  }

  @Override
  public Map<String, Long> asMap() {
    return Collections.unmodifiableMap(numbers);
  }

  @Override
  public boolean isCounter(String name) {
    if (!numbers.containsKey(name)) {
      throw new IllegalArgumentException("name must be a key of asMap(), but is " + name);
    }
    return Figure.COUNTER_KEYS.contains(name);
  }

  @Override
  public Stats minus(Stats earlier) {
    if (!(earlier instanceof StoreFigures before)) {
      throw new IllegalArgumentException("earlier must be the result of Store.stats()");
    }
    Map<String, Long> numbersSince = new LinkedHashMap<>(numbers);
    for (Figure counter : Figure.COUNTERS) {
      numbersSince.merge(counter.key(), -before.numbers.getOrDefault(counter.key(), 0L), Long::sum);
    }
    Map<String, Long> workSince = new TreeMap<>(work);
    before.work.forEach((reason, count) -> workSince.merge(reason, -count, Long::sum));
    return new StoreFigures(
        numbersSince, workSince, tableStats, filterBudgetBytes, writeFailure, damagedTables);
  }

  @Override
  public String toString() {
    return tables() + " tables in " + sortedRuns() + " sorted runs, " + numbers + ", work " + work;
  }
}
