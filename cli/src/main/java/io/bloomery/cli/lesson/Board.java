package io.bloomery.cli.lesson;

import io.bloomery.cli.text.JsonObject;
import io.bloomery.cli.text.Terminal;
import java.util.List;
import java.util.Locale;

/** Where a lesson writes. Under {@code --json} only its tables are kept. */
final class Board {
  private final Terminal terminal;
  private final boolean isJson;
  private final JsonObject tables = new JsonObject();

  Board(Terminal terminal, boolean isJson) {
    this.terminal = terminal;
    this.isJson = isJson;
  }

  /** Writes a paragraph, filled in as by {@link String#format}. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  void say(String format, Object... values) {
    paragraph(String.format(Locale.ROOT, format, values).lines().toList());
  }

  void show(Results results) {
    results.addTo(tables);
    paragraph(results.lines());
  }

  private void paragraph(List<String> lines) {
    if (!isJson) {
      terminal.print(lines);
      terminal.print("");
    }
  }

  void finish() {
    if (isJson) {
      terminal.print(tables);
    }
  }
}
