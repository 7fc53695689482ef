package io.bloomery.cli.measure;

import io.bloomery.internal.filter.PrefixRule;
import io.bloomery.stats.FilterKind;
import io.bloomery.stats.Stats;
import io.bloomery.stats.TableStats;
import java.util.OptionalLong;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** What an {@link Experiment} measured. A ratio with nothing to divide by is NaN. */
public record Comparison(
    Pass without,
    Pass with,
    long cacheBytes,
    Question question,
    PrefixRule prefixRule,
    RangeFilters rangeFilters) {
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

  /** Weighs each filter by how often it was asked or, if too seldom to sample, by its keys. */
  public double predictedRate() {
    double rate =
        meanOverFilters(TableStats::predictedFalsePositiveRate, TableStats::observedChecks);
    return Double.isNaN(rate)
        ? meanOverFilters(TableStats::predictedFalsePositiveRate, TableStats::keys)
        : rate;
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
