package io.bloomery.cli.measure;

import io.bloomery.cli.text.FilterMemory;
import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.stats.FilterKind;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * What an {@link Experiment} measured. A ratio with nothing to divide by is NaN.
 *
 * @param missesByTable for each table's file name, the gets that came for a key that it lacks
 */
public record Comparison(
    Pass without,
    Pass with,
    long cacheBytes,
    Question question,
    PrefixRule prefixRule,
    RangeFilters rangeFilters,
    Map<String, Long> missesByTable) {
  /** The cost of looking every key up once. */
  public record Pass(Stats stats, long lookups, long found, OptionalLong readCalls, long nanos) {}

  /**
   * How the filtered pass came by its range filters.
   *
   * @param tables how many tables could have had one
   * @param built how many got one
   * @param earningScans the scans that earned them, or 0 if the tool had them built
   */
  public record RangeFilters(int tables, int built, long earningScans) {}

  public long lookups() {
    return with.lookups();
  }

  long readsSaved() {
    return without.stats().blockReads() - with.stats().blockReads();
  }

  public double shareSaved() {
    return (double) readsSaved() / without.stats().blockReads();
  }

  /** Returns the filter checks for a key that the table lacked: only these can be wrong. */
  long checksForMissingKeys() {
    return with.stats().falsePositives() + with.stats().filterRejections();
  }

  public double measuredRate() {
    return (double) with.stats().falsePositives() / checksForMissingKeys();
  }

  /** Returns the gets that ended at a table's entry for their key, be it live or dead. */
  long entriesFound() {
    return without.stats().unfilteredProbes()
        - missesByTable.values().stream().mapToLong(misses -> misses).sum();
  }

  /**
   * Weighs each filter as the measured rate does, by its checks for keys that its table lacks. If
   * there were none at all, it weighs each by its keys.
   */
  public double predictedRate() {
    double rate = predictedRate(table -> missesByTable.getOrDefault(table.fileName(), 0L));
    return Double.isNaN(rate) ? predictedRate(TableStats::keys) : rate;
  }

  /** A filter that was granted no memory is never asked. */
  private double predictedRate(ToLongFunction<TableStats> weight) {
    return meanOverFilters(
        TableStats::predictedFalsePositiveRate,
        table -> FilterMemory.forGets(table) == 0 ? 0 : weight.applyAsLong(table));
  }

  /** Returns the figure of the Bloom and Ribbon filters. */
  public double bitsPerKey() {
    return meanOverFilters(TableStats::bitsPerKey, TableStats::keys);
  }

  private double meanOverFilters(
      ToDoubleFunction<TableStats> figure, ToLongFunction<TableStats> weight) {
    double sum = 0;
    long weights = 0;
    for (TableStats table : with.stats().tableStats()) {
      if (table.filterKind() != FilterKind.NONE) {
        sum += figure.applyAsDouble(table) * (double) weight.applyAsLong(table);
        weights += weight.applyAsLong(table);
      }
    }
    return sum / (double) weights;
  }
}
