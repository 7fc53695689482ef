package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The objects of JSON Lines or of an array, with Jackson's failures put into users' words. */
final class JsonObjects {
  private final InputText text;

  /** The path of the array that has the rows: empty for the outermost, and null for JSON Lines. */
  private final @Nullable String array;

  private final List<String> sought;
  private JsonParser parser;
  private boolean isInArray;
  private int arraysInValue;

  /** Where the last object starts. */
  long line;

  long blankLines;

  /** The text of the last object, if that was asked for and all of it could be parsed. */
  byte @Nullable [] copy;

  /** Whether the syntax of the last object was right. */
  boolean isWhole;

  JsonObjects(InputText text, @Nullable String array, List<String> sought) throws IOException {
    this.text = text;
    this.array = array;
    this.sought = sought;
    this.parser = parse(text);
  }

  private static JsonParser parse(InputText text) throws IOException {
    return JsonText.FACTORY.createParser(new InputStreamReader(text.lines, UTF_8.newDecoder()));
  }

  /** Returns null at the end. */
  @Nullable JsonFields next(boolean copies) throws BadRow, IOException {
    copy = null;
    isWhole = false;
    try {
      JsonToken token = startRow();
      if (token == null) {
        return null;
      }
      if (copies && (token == JsonToken.START_OBJECT || array != null)) {
        copy = JsonText.copy(parser);
        isWhole = true;
      }
      if (token != JsonToken.START_OBJECT) {
        throw new BadRow("not a JSON object; give one object a line, or one array of objects");
      }
      if (copy == null) {
        JsonFields fields = new JsonFields(parser, sought);
        isWhole = true;
        return fields;
      }
      try (JsonParser again = JsonText.FACTORY.createParser(copy)) {
        again.nextToken();
        return new JsonFields(again, sought);
      }
    } catch (StreamConstraintsException e) {
      throw new BadRow(
          "the object is over the limit of 64 MiB for a value, 128 MiB in all, 1,000 digits for a number or 1,000 levels; if the rows are an array in it, name that with --array");
    } catch (JsonProcessingException e) {
      throw new BadRow(text.lines.lastLineWithNul >= line ? InputText.NUL : notJson());
    } catch (CharacterCodingException e) {
      if (!text.charset.equals(UTF_8)) {
        throw e;
      }
      throw new BadRow(InputText.NOT_TEXT);
    }
  }

  private @Nullable JsonToken startRow() throws IOException {
    long previousEnd = text.lines.line;
    JsonToken token;
    try {
      do {
        token = parser.nextToken();
      } while (token != null && array != null && isOutsideRows(token, array));
    } finally {
      line = text.lines.line;
      text.lines.startRow(line);
    }
    blankLines += array != null ? 0 : Math.max(0, line - previousEnd - (token == null ? 0 : 1));
    return token;
  }

  private boolean isOutsideRows(JsonToken token, String rows) {
    if (isInArray) {
      isInArray = token != JsonToken.END_ARRAY;
      return !isInArray;
    }
    if (token == JsonToken.START_ARRAY) {
      // Each step of the path must be a field, and none an array.
      Deque<String> path = path();
      isInArray =
          String.join(".", path).equalsIgnoreCase(rows)
              && parser.getParsingContext().getNestingDepth() == path.size() + 1;
      arraysInValue += isInArray ? 1 : 0;
    } else if (!rows.isEmpty() && parser.getParsingContext().inRoot()) {
      if (arraysInValue != 1) {
        throw text.refusal(
            text.lines.line,
            "what ends here has no array '%s', or several; check --array, or leave it out to be told of the arrays"
                .formatted(rows));
      }
      arraysInValue = 0;
    }
    // What follows an outermost array is a row too, and is never passed over.
    return isInArray || !rows.isEmpty();
  }

  /** Returns the names of the fields that the parser is in, from the outside. */
  private Deque<String> path() {
    Deque<String> names = new ArrayDeque<>();
    for (JsonStreamContext in = parser.getParsingContext(); in != null; in = in.getParent()) {
      if (in.hasCurrentName()) {
        names.addFirst(in.getCurrentName());
      }
    }
    return names;
  }

  private String notJson() {
    return path().isEmpty()
        ? "not JSON, or cut short; check this line, and --format"
        : "not JSON at field %s: the object is cut short, or this is not a finite number, a string in double quotes, true, false, null, an array or an object"
            .formatted(Choices.quoted(List.of(path().getLast())));
  }

  /**
   * Returns the text of the last row. Of a broken one, the lines that it swallowed are read again.
   */
  byte[] take() throws IOException {
    if (copy != null) {
      return copy;
    }
    byte[] typed = text.lines.cutRow(true);
    parser = parse(text);
    return typed;
  }
}
