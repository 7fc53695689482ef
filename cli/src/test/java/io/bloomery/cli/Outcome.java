package io.bloomery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.bloomery.cli.text.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.stream.Collectors;

/** What one run of the tool printed and returned. */
record Outcome(int status, String out, String err) {
  static Outcome run(Object... args) {
    return runWithInput("", args);
  }

  static Outcome runWithInput(String input, Object... args) {
    return runWithInput(new ByteArrayInputStream(input.getBytes(UTF_8)), args);
  }

  static Outcome runWithInput(InputStream input, Object... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] words = Arrays.stream(args).map(String::valueOf).toArray(String[]::new);
    int status = Main.run(new Terminal(input, out, err, false, false), words);
    return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  Outcome succeeded() {
    assertThat(err).isEmpty();
    assertThat(status).isZero();
    return this;
  }

  Outcome warned(String... phrases) {
    assertThat(err).contains("warning: ").contains(phrases);
    assertThat(status).isZero();
    return this;
  }

  void failedWith(String... phrases) {
    assertThat(err).startsWith("bloomery: ").contains(phrases).hasLineCount(1);
    assertThat(err).doesNotContain("Exception");
    assertThat(out).isEmpty();
    assertThat(status).isEqualTo(2);
  }

  /** Returns the scalar at a JSON pointer, such as "/withFilters/blockReads". */
  String json(String pointer) {
    try (JsonParser parser = new JsonFactory().createParser(out)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isScalarValue()
            && parser.getParsingContext().pathAsPointer().toString().equals(pointer)) {
          return token == JsonToken.VALUE_NULL ? null : parser.getText();
        }
      }
      throw new AssertionError("no " + pointer + " in " + out + err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  double number(String pointer) {
    return Double.parseDouble(json(pointer));
  }

  /** Uses a reader, because {@code readAllBytes} asks a pipe for its length, which Wine refuses. */
  static String errorsOf(Process process) {
    return process.errorReader(UTF_8).lines().collect(Collectors.joining("\n"));
  }
}
