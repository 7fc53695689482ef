package io.bloomery.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import org.jspecify.annotations.Nullable;

/** Commands from a pipe or a file, in UTF-8. */
final class Script implements Input {
  private static final int MAX_LINE_CHARS = 1 << 20;

  /** It turns every kind of line end into a line feed. */
  private final LineNumberReader text;

  private int line;

  Script(InputStream bytes) {
    text = new LineNumberReader(new InputStreamReader(bytes, UTF_8));
  }

  @Override
  public @Nullable String nextLine() {
    line++;
    StringBuilder chars = new StringBuilder();
    try {
      for (int next = text.read(); next != '\n'; next = text.read()) {
        if (next < 0) {
          return chars.isEmpty() ? null : chars.toString();
        }
        if (chars.length() == MAX_LINE_CHARS) {
          throw new ToolException(
              place()
                  + "the command is over the limit of "
                  + Figures.count(MAX_LINE_CHARS, "character"));
        }
        if (next != '\uFEFF' || !chars.isEmpty()) {
          chars.append((char) next);
        }
      }
    } catch (IOException e) {
      throw ToolException.cannot("read standard input", e);
    }
    return chars.toString();
  }

  @Override
  public String place() {
    return "line " + line + ": ";
  }
}
