package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.JsonObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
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

  public List<String> sentences() {
    List<String> sentences = new ArrayList<>();
    if (headerLine > 0) {
      sentences.add(
          "Line " + headerLine + " was taken for the header. If it is data, add --no-header.");
    }
    String values =
        isWholeRow
            ? "values are whole rows, as JSON"
            : value == null
                ? "values are empty"
                : "values from " + noun + " " + quoted(List.of(value));
    sentences.add(
        "Keys are from "
            + noun
            + (keys.size() == 1 ? " " : "s ")
            + quoted(keys)
            + ", and "
            + values
            + ".");
    if (expiry != null) {
      sentences.add("Rows expire at the time in " + quoted(List.of(expiry)) + ".");
    }
    if (!leftOut.isEmpty()) {
      sentences.add(
          "Not stored: "
              + quoted(leftOut)
              + ". Choose one with --value, or keep all with --whole-row.");
    }
    return sentences;
  }

  /**
   * Returns whether two files were read alike, apart from letter case and the order of their
   * columns.
   */
  boolean areLike(Choices other) {
    return roles().equalsIgnoreCase(other.roles());
  }

  private String roles() {
    return keys
        + " "
        + value
        + " "
        + expiry
        + " "
        + leftOut.stream().sorted(String.CASE_INSENSITIVE_ORDER).toList();
  }

  public void addTo(JsonObject json) {
    json.putStrings("keyColumns", keys)
        .put("valueColumn", Optional.ofNullable(value))
        .put("wholeRow", isWholeRow)
        .put("expiryColumn", Optional.ofNullable(expiry))
        .putStrings("columnsLeftOut", leftOut)
        .put("headerLine", headerLine == 0 ? OptionalLong.empty() : OptionalLong.of(headerLine));
  }

  static String quoted(Collection<String> names) {
    return names.stream()
        .limit(MAX_NAMES)
        .map(name -> "'" + Escaping.brief(name.getBytes(UTF_8)) + "'")
        .collect(Collectors.joining(", ", "", names.size() > MAX_NAMES ? " and more" : ""));
  }
}
