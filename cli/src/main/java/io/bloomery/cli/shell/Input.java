package io.bloomery.cli.shell;

import io.bloomery.cli.text.ToolException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the shell's commands come from. */
interface Input {
  /** Returns null at the end. */
  @Nullable String nextLine();

  /** Returns what starts a message about the last line. */
  String place();

  /**
   * Splits a line at spaces. Quotes group words, a backslash makes a quote, a space or itself
   * plain, and a line that starts with # is a comment. JLine's own parser would drop an empty word.
   */
  static List<String> words(String line) {
    if (line.isBlank() || line.stripLeading().startsWith("#")) {
      return List.of();
    }
    // It stands for any byte that is not text, and would make different keys equal.
    if (line.indexOf('\uFFFD') >= 0) {
      throw new ToolException("this is not UTF-8 text; for other bytes, use --hex or --escaped");
    }
    List<String> words = new ArrayList<>();
    StringBuilder word = null;
    char quote = 0;
    for (int at = 0; at < line.length(); at++) {
      char c = line.charAt(at);
      if (quote == 0 && (c == ' ' || c == '\t')) {
        if (word != null) {
          words.add(word.toString());
        }
        word = null;
        continue;
      }
      word = word == null ? new StringBuilder() : word;
      if (c == '\\'
          && quote != '\''
          && at + 1 < line.length()
          && "\\\"' ".indexOf(line.charAt(at + 1)) >= 0) {
        word.append(line.charAt(++at));
      } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
        quote = quote == 0 ? c : 0;
      } else {
        word.append(c);
      }
    }
    if (quote != 0) {
      throw new ToolException("a quote never closes; for a quote that is text, put \\ before it");
    }
    if (word != null) {
      words.add(word.toString());
    }
    return words;
  }
}
