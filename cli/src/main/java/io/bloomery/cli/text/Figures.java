package io.bloomery.cli.text;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** Numbers as people read them, the same in every locale. */
public final class Figures {
  private static final String[] BYTE_UNITS = {"KiB", "MiB", "GiB", "TiB"};

  private Figures() {}

  public static String count(long n) {
    return String.format(Locale.ROOT, "%,d", n);
  }

  /** Returns "1 key" or "1,000 keys". */
  public static String count(long n, String noun) {
    return count(n) + " " + noun + (n == 1 ? "" : "s");
  }

  public static String entries(long n) {
    return count(n) + (n == 1 ? " entry" : " entries");
  }

  /** Returns "a", "a and b" or "a, b and c". */
  public static String list(List<String> items) {
    int last = items.size() - 1;
    return last < 1
        ? String.join("", items)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }

  public static String decimal(double value, int places) {
    return String.format(Locale.ROOT, "%,." + places + "f", value);
  }

  public static String bytes(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    double scaled = bytes / 1024.0;
    int unit = 0;
    for (; scaled >= 1024 && unit < BYTE_UNITS.length - 1; unit++) {
      scaled /= 1024;
    }
    return decimal(scaled, 1) + " " + BYTE_UNITS[unit];
  }

  /** Gives two places, or two digits for a tiny share. Only none is 0%, and only all is 100%. */
  public static String percent(double share) {
    BigDecimal percent = BigDecimal.valueOf(share).movePointRight(2);
    if (share != 0 && Math.abs(share) < 0.001) {
      return percent.round(new MathContext(2)).toPlainString() + "%";
    }
    RoundingMode rounding = share > 0.9999 ? RoundingMode.DOWN : RoundingMode.HALF_UP;
    return percent.setScale(2, rounding).toPlainString() + "%";
  }

  public static String time(long nanos) {
    return nanos < 1_000_000_000 ? decimal(nanos / 1e6, 1) + " ms" : decimal(nanos / 1e9, 2) + " s";
  }

  /** Gives three digits, however small the value is. */
  public static String significant(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(3)).toPlainString();
  }
}
