package io.bloomery.benchmarks.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The median and the range of some samples. */
public record Measure(double median, double min, double max, int samples) {
  public static Measure of(double... samples) {
    double[] sorted = samples.clone();
    Arrays.sort(sorted);
    int count = sorted.length;
    return new Measure(
        (sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[0], sorted[count - 1], count);
  }

  public static Measure of(List<Double> samples) {
    return of(samples.stream().mapToDouble(Double::doubleValue).toArray());
  }

  public Measure dividedBy(int divisor) {
    return new Measure(median / divisor, min / divisor, max / divisor, samples);
  }

  /** Writes a number with three significant digits, or all of its whole ones, and no exponent. */
  static String text(double number) {
    return Math.abs(number) >= 100
        ? String.format(Locale.ROOT, "%,.0f", number)
        : BigDecimal.valueOf(number).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
