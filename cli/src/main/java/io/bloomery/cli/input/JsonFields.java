package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.bloomery.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The fields of one object as a flat record, in which a nested field is named by its path. */
final class JsonFields implements Schema.Cells {
  /** How {@code export} marks a field whose bytes are not text. */
  private static final String BINARY = "Base64";

  private static final long MAX_BYTES = 2L * Store.MAX_VALUE_BYTES;
  private static final int BYTES_A_FIELD = 100;

  /** A string gives its text, a number the digits as typed, and an object or array its JSON. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Field(JsonToken kind, byte[] bytes, boolean isText) {}

  /** The object's own fields come first. */
  final List<String> names = new ArrayList<>();

  final int ownCount;

  private final List<Field> fields = new ArrayList<>();
  private final List<String> sought;

  /** Reads the object that the parser has just entered, and the objects on the sought paths. */
  JsonFields(JsonParser parser, List<String> sought) throws IOException, BadRow {
    this.sought = sought;
    read(parser, "", Set.of());
    ownCount = names.size();
    enter(this::isOnAPath);
  }

  private void read(JsonParser parser, String parents, Set<String> taken)
      throws IOException, BadRow {
    for (long bytes = 0; parser.nextToken() == JsonToken.FIELD_NAME; ) {
      String path = parents + parser.currentName();
      String plain = path.substring(0, Math.max(0, path.length() - BINARY.length()));
      boolean isBinary =
          path.equalsIgnoreCase(plain + BINARY)
              && sought.stream().anyMatch(plain::equalsIgnoreCase);
      Field field = readValue(parser, path, isBinary);
      if (!taken.contains(path)) {
        names.add(isBinary ? plain : path);
        fields.add(field);
      }
      bytes += BYTES_A_FIELD + path.length() + field.bytes.length;
      if (bytes > MAX_BYTES) {
        throw new StreamConstraintsException("too large for a row");
      }
    }
  }

  private static Field readValue(JsonParser parser, String path, boolean isBinary)
      throws IOException, BadRow {
    JsonToken kind = parser.nextToken();
    if (kind == JsonToken.VALUE_NULL) {
      return new Field(kind, new byte[0], true);
    }
    if (isBinary) {
      try {
        return new Field(kind, JsonText.fromBase64(parser), true);
      } catch (IllegalArgumentException | JsonParseException e) {
        throw new BadRow("'" + path + "' must be a string in Base64");
      }
    }
    if (kind.isStructStart()) {
      return new Field(kind, JsonText.copy(parser), true);
    }
    String text = parser.getText();
    byte[] bytes = text.getBytes(UTF_8);
    return new Field(kind, bytes, new String(bytes, UTF_8).equals(text));
  }

  private void enter(Predicate<String> isWanted) throws IOException, BadRow {
    Set<String> own = new HashSet<>(names); // A name with a dot in it wins over a path.
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).kind == JsonToken.START_OBJECT && isWanted.test(names.get(i))) {
        try (JsonParser inner = JsonText.FACTORY.createParser(fields.get(i).bytes)) {
          inner.nextToken();
          read(inner, names.get(i) + ".", own);
        }
      }
    }
  }

  boolean isOnAPath(String name) {
    return sought.stream()
        .anyMatch(path -> path.regionMatches(true, 0, name + ".", 0, name.length() + 1));
  }

  int find(String flag, @Nullable String name) throws BadRow {
    return Wanted.find(names, ownCount, "field", flag, name);
  }

  @Override
  public byte[] get(int place) throws BadRow {
    if (!fields.get(place).isText) {
      throw new BadRow(
          "'" + names.get(place) + "' holds half of a surrogate pair, which is not text");
    }
    return fields.get(place).bytes;
  }

  boolean isNull(int place) {
    return fields.get(place).kind == JsonToken.VALUE_NULL;
  }

  boolean isArrayOfObjects(int place) {
    return fields.get(place).kind == JsonToken.START_ARRAY && fields.get(place).bytes[1] == '{';
  }

  /** Adds the fields of the nested objects too, a few levels deep, for a message to name them. */
  void enterAll() throws IOException, BadRow {
    names.subList(ownCount, names.size()).clear();
    fields.subList(ownCount, fields.size()).clear();
    enter(path -> fields.size() < 1000 && path.chars().filter(c -> c == '.').count() < 3);
  }

  List<String> namesWhere(IntPredicate isOne) {
    return IntStream.range(0, names.size()).filter(isOne).mapToObj(names::get).toList();
  }

  boolean isScalar(int place) {
    return fields.get(place).kind.isScalarValue();
  }
}
