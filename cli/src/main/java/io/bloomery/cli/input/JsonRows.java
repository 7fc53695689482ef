package io.bloomery.cli.input;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows from JSON Lines, or from a JSON array of objects. */
final class JsonRows extends RowSource {
  private static final Pattern OBJECTS = Pattern.compile("\\s*(\\[\\s*)?\\{");

  private final JsonFields fields;
  private final boolean isWholeRow;
  private final boolean isArray;

  /** Whether each object is copied before it is looked at. */
  private final boolean copies;

  private JsonParser parser;

  /** The copy of the current object, once all of it has been parsed. */
  private byte @Nullable [] object;

  JsonRows(InputText text, Wanted wanted) {
    super(text);
    fields = new JsonFields(text, wanted);
    isWholeRow = wanted.isWholeRow();
    isArray = text.sample().stripLeading().startsWith("[");
    copies = isWholeRow || text.lines().keepsRows();
    if (isArray) {
      text.lines().keepRows(false); // An array may be a single line of any length.
    }
    parser = parse(text);
  }

  static boolean looksLikeObjects(String sample) {
    return OBJECTS.matcher(sample).lookingAt();
  }

  /** Returns whether the first object of such a sample has a key as {@code export} writes it. */
  static boolean hasKeyField(String sample) {
    JsonField key = new JsonField("key", "--key");
    try (JsonParser first = JsonText.JSON.createParser(sample.substring(sample.indexOf('{')))) {
      first.nextToken();
      while (first.nextToken() == JsonToken.FIELD_NAME) {
        if (key.rank(first.currentName(), false, 0) != JsonField.NO_MATCH) {
          return true;
        }
        first.nextToken();
        first.skipChildren();
      }
      return false;
    } catch (IOException notJson) {
      return false;
    }
  }

  private static JsonParser parse(InputText text) {
    try {
      return JsonText.JSON.createParser(text.reader(""));
    } catch (IOException e) {
      throw text.cannotRead(e);
    }
  }

  @Override
  @Nullable Row read() throws BadRow {
    object = null;
    try {
      JsonToken token = startRow();
      if (token == null) {
        return null;
      }
      if (!copies || (token != JsonToken.START_OBJECT && !isArray)) {
        return toRow(parser);
      }
      object = JsonText.copy(parser);
      try (JsonParser copy = JsonText.JSON.createParser(object)) {
        copy.nextToken();
        return toRow(copy);
      }
    } catch (StreamConstraintsException e) {
      throw new BadRow(
          "the object is over the limit of 64 MiB for a value, 1,000 digits for a number or 1,000 levels");
    } catch (JsonProcessingException e) {
      throw new BadRow(text.isTextFrom(line) ? notJson() : text.notText());
    } catch (IOException e) {
      throw text.cannotRead(e);
    }
  }

  private @Nullable JsonToken startRow() throws IOException {
    long previousEnd = text.lines().line();
    JsonToken token;
    try {
      do {
        token = parser.nextToken();
      } while (isArray && isOuterBracket(token));
    } finally {
      line = text.lines().startRowHere();
    }
    skipped += isArray ? 0 : Math.max(0, line - previousEnd - (token == null ? 0 : 1));
    return token;
  }

  private boolean isOuterBracket(@Nullable JsonToken token) {
    return token == JsonToken.END_ARRAY
        || (token == JsonToken.START_ARRAY && parser.getParsingContext().getNestingDepth() == 1);
  }

  private Row toRow(JsonParser at) throws IOException, BadRow {
    if (at.currentToken() != JsonToken.START_OBJECT) {
      throw new BadRow("not a JSON object; give one object a line, or one array of objects");
    }
    return fields.toRow(at, isWholeRow ? object : null, line);
  }

  /** Names the innermost field that the parser had reached. */
  private String notJson() {
    for (JsonStreamContext place = parser.getParsingContext();
        place != null;
        place = place.getParent()) {
      if (place.hasCurrentName()) {
        return "not JSON at field %s: the object is cut short, or this is not a finite number, a string in double quotes, true, false, null, an array or an object"
            .formatted(Choices.quoted(List.of(place.getCurrentName())));
      }
    }
    return "not JSON, or cut short; check this line, and --format";
  }

  /** An array has no lines to go on from, so a mistake in its syntax ends it. */
  @Override
  boolean canGoOn() {
    return object != null || !isArray;
  }

  @Override
  byte[] takeBadRow() {
    if (object != null) {
      return object;
    }
    byte[] typed = text.cutRow(true);
    parser = parse(text);
    return typed;
  }

  @Override
  public boolean isExact() {
    return fields.isExportForm();
  }

  @Override
  public Optional<Choices> choices() {
    return fields.choices();
  }
}
