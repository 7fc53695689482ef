package io.bloomery.cli.data;

import io.bloomery.WriteBatch;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads spans such as 90s, 15m, 1h30m and 7d, and those of ISO 8601 such as PT90S. */
final class TimeSpan implements ITypeConverter<Duration> {
  private static final Pattern SHORT =
      Pattern.compile("(\\d+D)?((?:\\d+H)?(?:\\d+M)?(?:[\\d.]+S)?)");

  @Override
  public Duration convert(String text) {
    String iso = text.toUpperCase(Locale.ROOT).replace(" ", "");
    Matcher parts = SHORT.matcher(iso);
    if (parts.matches()) {
      iso =
          "P"
              + Objects.toString(parts.group(1), "")
              + (parts.group(2).isEmpty() ? "" : "T" + parts.group(2));
    }
    try {
      Duration span = Duration.parse(iso);
      // A put that is never written, to learn now whether a store would refuse this span.
      new WriteBatch()
          .put(new byte[0], new byte[0], span)
          .put(new byte[0], new byte[0], Instant.now().plus(span));
      return span;
    } catch (DateTimeException | ArithmeticException | IllegalArgumentException e) {
      throw new TypeConversionException(
          "'"
              + text
              + "' is not a span such as 90s, 15m, 12h or 7d that is above zero and ends before 2262");
    }
  }
}
