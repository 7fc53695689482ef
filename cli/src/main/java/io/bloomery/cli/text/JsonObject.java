package io.bloomery.cli.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.Writer;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The result of a command under {@code --json}. Fields keep the order in which they were put. */
public final class JsonObject {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .build();

  private static final JSON WRITER =
      JSON.std
          .with(JSON.Feature.WRITE_NULL_PROPERTIES)
          .without(JSON.Feature.FLUSH_AFTER_WRITE_VALUE);

  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  /** Turns a heading into a field's name: "Lost, in theory" into {@code lostInTheory}. */
  public static String fieldName(String words) {
    return Pattern.compile("\\W+(\\w)")
        .matcher(words.toLowerCase(Locale.ROOT))
        .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
  }

  public JsonObject put(String name, long value) {
    return set(name, value);
  }

  public JsonObject put(String name, OptionalLong value) {
    return set(name, value.isPresent() ? value.getAsLong() : null);
  }

  /** Puts null for NaN, which stands for a ratio with nothing to divide by. */
  public JsonObject put(String name, double value) {
    return set(name, Double.isFinite(value) ? value : null);
  }

  public JsonObject put(String name, boolean value) {
    return set(name, value);
  }

  public JsonObject put(String name, String value) {
    return set(name, value);
  }

  /** Puts UTF-8 as a string, and other bytes under the name followed by {@code Base64}. */
  public JsonObject put(String name, byte[] value) {
    return Escaping.asText(value)
        .map(text -> put(name, text))
        .orElseGet(() -> put(name + "Base64", Base64.getEncoder().encodeToString(value)));
  }

  public JsonObject put(String name, Optional<String> value) {
    return set(name, value.orElse(null));
  }

  public JsonObject putStrings(String name, List<String> values) {
    return set(name, values);
  }

  public JsonObject put(String name, JsonObject value) {
    return set(name, value.fields);
  }

  public JsonObject put(String name, List<JsonObject> values) {
    return set(name, values.stream().map(value -> value.fields).toList());
  }

  /** Writes one line with no control codes. */
  void writeTo(Writer out, boolean isAsciiOnly) {
    try (JsonGenerator json = FACTORY.createGenerator(out)) {
      json.setCharacterEscapes(ControlEscapes.INSTANCE)
          .setHighestNonEscapedChar(isAsciiOnly ? '~' : 0);
      WRITER.write(fields, json);
    } catch (IOException e) {
      throw ToolException.cannot("write JSON", e);
    }
  }

  private JsonObject set(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }

  /** JSON itself would let DEL, the C1 controls and direction overrides through. */
  private static final class ControlEscapes extends CharacterEscapes {
    static final ControlEscapes INSTANCE = new ControlEscapes();
    private static final long serialVersionUID = 1;
    private static final int DELETE = 0x7F;

    private final int[] ascii = standardAsciiEscapesForJSON();

    private ControlEscapes() {
      ascii[DELETE] = ESCAPE_STANDARD;
    }

    @Override
    public int[] getEscapeCodesForAscii() {
      return ascii;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int c) {
      return Escaping.isControl((char) c) ? new SerializedString("\\u%04X".formatted(c)) : null;
    }
  }
}
