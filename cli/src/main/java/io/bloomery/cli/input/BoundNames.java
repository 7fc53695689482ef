package io.bloomery.cli.input;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What people call the two bounds of a range. Any two words make a range too, so only these names
 * tell a header from a first row.
 */
record BoundNames(String start, String end) {
  private static final List<String> STARTS =
      List.of("start", "from", "begin", "lower", "low", "lo", "min", "first");
  private static final List<String> ENDS =
      List.of("end", "to", "until", "stop", "limit", "upper", "high", "hi", "max", "last");

  /** Words that may stand beside those, as in "startKey" or "Range end (exclusive)". */
  private static final String FILLERS =
      "range|scan|key|row|bound|id|time|date|ts|hex|inclusive|exclusive";

  /** Returns the names of the bounds among a row's cells or an object's fields, if it has both. */
  static Optional<BoundNames> among(List<String> names) {
    return first(names, STARTS)
        .flatMap(start -> first(names, ENDS).map(end -> new BoundNames(start, end)));
  }

  static Stream<String> plainWords() {
    return Stream.concat(STARTS.stream(), ENDS.stream());
  }

  private static Optional<String> first(List<String> names, List<String> words) {
    return names.stream().filter(name -> words.contains(withoutFillers(name))).findFirst();
  }

  private static String withoutFillers(String name) {
    String[] words =
        name.replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT).split("[ _()-]+");
    return String.join("", Arrays.stream(words).filter(word -> !word.matches(FILLERS)).toList());
  }
}
