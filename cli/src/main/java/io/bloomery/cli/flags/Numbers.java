package io.bloomery.cli.flags;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads counts and rates in the ways that people write them. */
public final class Numbers {
  private static final String DECIMAL = "(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?";

  private Numbers() {}

  /** Such as 1000000, 1,000,000, 1_000_000 or 1e6. */
  public static final class Count implements ITypeConverter<Long> {
    private static final double MAX = 1e15;

    @Override
    public Long convert(String text) {
      String plain = text.matches("\\d{1,3}([,_ ]\\d{3})+") ? text.replaceAll("\\D", "") : text;
      // In many countries 1.000 is a thousand.
      boolean isClear = plain.matches(DECIMAL) && !plain.matches("\\d+\\.\\d+");
      double count = isClear ? Double.parseDouble(plain) : 0;
      if (count < 1 || count > MAX || count != Math.rint(count)) {
        throw new TypeConversionException(
            "'" + text + "' is not a whole number from 1 to 1e15, such as 1,000,000 or 1e6");
      }
      return (long) count;
    }
  }

  /** Such as 0.02, 2% or 1/50. */
  public static final class Rate implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      double rate = Double.NaN;
      if (text.matches(DECIMAL)) {
        rate = Double.parseDouble(text);
      } else if (text.matches(DECIMAL + " ?%")) {
        rate = Double.parseDouble(text.replace("%", "")) / 100;
      } else if (text.matches("1/" + DECIMAL)) {
        rate = 1 / Double.parseDouble(text.substring(2));
      }
      if (!(rate > 0 && rate < 1)) {
        throw new TypeConversionException(
            "'" + text + "' is not a rate between 0 and 1, such as 0.02, 2% or 1/50");
      }
      return rate;
    }
  }
}
