package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a row of each object: of the fields that were asked for, or of those that {@code export}
 * writes.
 */
final class JsonFields {
  private final InputText text;
  private final Wanted wanted;
  private final List<JsonField> keys;
  private final JsonField value;
  private final JsonField expiry;
  private final List<JsonField> sought = new ArrayList<>();

  /** The first few names of the current object. */
  private final List<String> names = new ArrayList<>();

  private final Set<String> leftOut = new LinkedHashSet<>();
  private boolean hasSeenRow;
  private boolean hasSeenValue;
  private boolean hasSeenExpiry;

  JsonFields(InputText text, Wanted wanted) {
    this.text = text;
    this.wanted = wanted;
    keys =
        (wanted.keys().isEmpty() ? List.of("key") : wanted.keys())
            .stream().map(name -> new JsonField(name, "--key")).toList();
    value = new JsonField(Objects.requireNonNullElse(wanted.value(), "value"), "--value");
    expiry =
        new JsonField(Objects.requireNonNullElse(wanted.expires(), Wanted.EXPIRY), "--expires");
    sought.addAll(keys);
    if (!wanted.isWholeRow()) {
      sought.add(value);
    }
    if (wanted.expires() == null || wanted.namedExpiry() != null) {
      sought.add(expiry);
    }
  }

  boolean isExportForm() {
    return wanted.keys().isEmpty() || wanted.keys().equals(List.of("key"));
  }

  /**
   * Reads the object that the parser has just entered. {@code whole} is its text, if that is the
   * value.
   */
  Row toRow(JsonParser parser, byte @Nullable [] whole, long line) throws IOException, BadRow {
    sought.forEach(JsonField::forget);
    names.clear();
    search(parser, "");
    List<byte[]> parts = new ArrayList<>();
    for (JsonField key : keys) {
      byte[] part = key.bytes();
      if (part == null) {
        throw key.missing(names);
      }
      parts.add(part);
    }
    if (wanted.value() != null && !value.isFound()) {
      throw value.missing(names);
    }
    byte[] stored = whole != null ? whole : Objects.requireNonNullElse(value.bytes(), new byte[0]);
    Row row = Row.read(wanted.key(parts, text, line), stored, expiry(line));
    hasSeenRow = true;
    hasSeenValue |= value.isFound();
    hasSeenExpiry |= row.expiresAt() != null;
    noteUnused(line);
    return row;
  }

  private @Nullable Instant expiry(long line) throws BadRow {
    String name = expiry.name();
    boolean isData = value.isFoundAt(name) || keys.stream().anyMatch(key -> key.isFoundAt(name));
    byte[] time = wanted.expires() == null && isData ? null : expiry.bytes();
    if (wanted.namedExpiry() != null && !expiry.isFound()) {
      text.warn(line, "an object with no '" + wanted.expires() + "' gets no expiry from it");
    }
    return time == null
        ? null
        : Wanted.expiry(
            name, new String(time, UTF_8), wanted.expires() != null || isExportForm(), text, line);
  }

  private void noteUnused(long line) {
    for (String name : names) {
      if (leftOut.size() <= Choices.MAX_NAMES
          && !leftOut.contains(name)
          && sought.stream().noneMatch(field -> field.isFoundAt(name) || field.liesIn(name))) {
        leftOut.add(name);
        wanted.warnIfLikeAnExpiry(name, text, line);
      }
    }
  }

  private void search(JsonParser parser, String parents) throws IOException, BadRow {
    boolean isNested = !parents.isEmpty();
    for (int number = 1; parser.nextToken() == JsonToken.FIELD_NAME; number++) {
      String path = parents + parser.currentName();
      if (!isNested && names.size() <= Choices.MAX_NAMES) {
        names.add(path);
      }
      JsonToken token = parser.nextToken();
      boolean isEntered =
          token == JsonToken.START_OBJECT && sought.stream().anyMatch(field -> field.liesIn(path));
      byte[] bytes = null;
      for (JsonField field : sought) {
        int rank = field.rank(path, isNested, number);
        if (rank != JsonField.NO_MATCH) {
          bytes = bytes == null ? read(parser, path, field.isBinary(path)) : bytes;
          field.offer(rank, path, bytes);
        }
      }
      if (!isEntered) {
        parser.skipChildren();
      } else if (bytes == null) {
        search(parser, path + ".");
      } else {
        try (JsonParser again = JsonText.JSON.createParser(bytes)) {
          again.nextToken();
          search(again, path + ".");
        }
      }
    }
  }

  /** A string gives its text, a number the digits as typed, and an object or array its JSON. */
  private static byte @Nullable [] read(JsonParser parser, String path, boolean isBinary)
      throws IOException, BadRow {
    if (parser.currentToken() == JsonToken.VALUE_NULL) {
      return null;
    }
    if (isBinary) {
      try {
        return JsonText.fromBase64(parser);
      } catch (IllegalArgumentException | JsonParseException e) {
        throw new BadRow("'" + path + "' must be a string in Base64");
      }
    }
    if (parser.currentToken().isStructStart()) {
      return JsonText.copy(parser);
    }
    String scalar = parser.getText();
    if (scalar.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
      throw new BadRow("'" + path + "' holds half of a surrogate pair, which is not text");
    }
    return scalar.getBytes(UTF_8);
  }

  Optional<Choices> choices() {
    return !hasSeenRow
        ? Optional.empty()
        : Optional.of(
            new Choices(
                "field",
                keys.stream().map(JsonField::name).toList(),
                hasSeenValue ? value.name() : null,
                wanted.isWholeRow(),
                hasSeenExpiry ? expiry.name() : null,
                wanted.isWholeRow() ? List.of() : List.copyOf(leftOut),
                0));
  }
}
