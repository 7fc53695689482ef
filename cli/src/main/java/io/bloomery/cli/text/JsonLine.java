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
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the fields of a {@link Result} as one line of JSON with no control codes. */
final class JsonLine {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .build();

  private static final JSON WRITER =
      JSON.std
          .with(JSON.Feature.WRITE_NULL_PROPERTIES)
          .without(JSON.Feature.FLUSH_AFTER_WRITE_VALUE);

  private JsonLine() {}

  static void write(Map<String, @Nullable Object> fields, Writer out, boolean isAsciiOnly) {
    try (JsonGenerator json = FACTORY.createGenerator(out)) {
      json.setCharacterEscapes(ControlEscapes.INSTANCE)
          .setHighestNonEscapedChar(isAsciiOnly ? '~' : 0);
      WRITER.write(fields, json);
    } catch (IOException e) {
      throw ToolException.cannot("write JSON", e);
    }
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
