package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.text.Escaping;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which columns or fields of a file were used for what. They have their names, or else their
 * numbers.
 *
 * @param noun "column" or "field"
 * @param headerLine the line that was taken for column names, or 0
 */
public record Choices(
    String noun,
    List<String> keys,
    @Nullable String value,
    boolean isWholeRow,
    @Nullable String expiry,
    List<String> leftOut,
    long headerLine) {
  /** A list of names is cut to so many. */
  static final int MAX_NAMES = 20;

  /** Returns whether two files give keys and values alike, apart from letter case. */
  boolean areLike(Choices other) {
    return (keys + " " + value).equalsIgnoreCase(other.keys + " " + other.value);
  }

  /** Adds what the earlier files or objects had. */
  Choices after(@Nullable Choices earlier) {
    return earlier == null
        ? this
        : new Choices(
            noun,
            earlier.keys,
            earlier.value != null ? earlier.value : value,
            isWholeRow,
            earlier.expiry != null ? earlier.expiry : expiry,
            Stream.concat(earlier.leftOut.stream(), leftOut.stream())
                .distinct()
                .limit(Math.max(earlier.leftOut.size(), MAX_NAMES + 1))
                .toList(),
            earlier.headerLine);
  }

  public static String quoted(Collection<String> names) {
    return names.stream()
        .limit(MAX_NAMES)
        .map(name -> "'" + Escaping.brief(name.getBytes(UTF_8)) + "'")
        .collect(Collectors.joining(", ", "", names.size() > MAX_NAMES ? " and more" : ""));
  }
}
