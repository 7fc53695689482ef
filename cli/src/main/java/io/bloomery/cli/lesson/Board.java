package io.bloomery.cli.lesson;

import io.bloomery.cli.text.Result;
import java.util.List;
import java.util.Locale;

/** Where a lesson writes. Under {@code --json} only its tables are kept. */
final class Board {
  private final Result result;

  Board(Result result) {
    this.result = result;
  }

  /** Writes a paragraph, filled in as by {@link String#format}. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  void say(String format, Object... values) {
    say(String.format(Locale.ROOT, format, values).lines().toList());
  }

  void show(Results results) {
    say(results.describe(result));
  }

  void say(List<String> lines) {
    result.say(lines);
    result.say("");
  }
}
