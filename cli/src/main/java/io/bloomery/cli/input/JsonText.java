package io.bloomery.cli.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.jr.ob.JSON;
import io.bloomery.Store;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.apache.commons.io.output.ThresholdingOutputStream;

/** JSON as it is stored: without spaces, in UTF-8, and with numbers as they were typed. */
final class JsonText {
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Store.MAX_VALUE_BYTES).build())
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .build();

  private static final JSON WRITER = JSON.builder(FACTORY).build();

  private JsonText() {}

  static byte[] object(Map<String, String> fields) throws IOException {
    return WRITER.asBytes(fields);
  }

  /** Copies the value that the parser is at. Jackson's own copy would respell numbers. */
  static byte[] copy(JsonParser parser) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = FACTORY.createGenerator(bounded(bytes))) {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        if (token.isNumeric()) {
          json.writeNumber(parser.getText());
        } else {
          json.copyCurrentEvent(parser);
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      } while (depth > 0 && parser.nextToken() != null);
    }
    return bytes.toByteArray();
  }

  static byte[] fromBase64(JsonParser parser) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    parser.readBinaryValue(bounded(bytes));
    return bytes.toByteArray();
  }

  private static OutputStream bounded(ByteArrayOutputStream bytes) {
    return new ThresholdingOutputStream(
        Store.MAX_VALUE_BYTES,
        full -> {
          throw new StreamConstraintsException("too long for a value");
        },
        unused -> bytes);
  }
}
