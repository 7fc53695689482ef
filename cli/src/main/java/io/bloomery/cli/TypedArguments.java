package io.bloomery.cli;

import io.bloomery.cli.text.ToolException;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The arguments as the user typed them. Java decodes them by the system's encoding, and replaces
 * what that lacks, which would make different keys equal. On Windows it also expands wildcards. So
 * {@code bloomery.cmd} passes the command line in the environment, which Java reads as it is.
 */
final class TypedArguments {
  private static final char REPLACEMENT_CHARACTER = 0xFFFD;

  private TypedArguments() {}

  /** Returns what was typed, given what Java made of it, or throws if that cannot be known. */
  static String[] from(String[] decoded) {
    if (Boolean.getBoolean("bloomery.argumentsInEnvironment")) {
      return split(Objects.requireNonNullElse(System.getenv("BLOOMERY_ARGUMENTS"), ""));
    }
    String encoding = System.getProperty("native.encoding");
    boolean losesToQuestionMarks = File.separatorChar == '\\' && !"UTF-8".equals(encoding);
    for (int i = 0; i < decoded.length; i++) {
      if (decoded[i].indexOf(REPLACEMENT_CHARACTER) >= 0) {
        throw new ToolException(
            "argument %d is not text in the locale's encoding, %s; give UTF-8, with LC_ALL=C.UTF-8"
                .formatted(i + 1, encoding));
      }
      if (losesToQuestionMarks && decoded[i].indexOf('?') >= 0) {
        throw new ToolException(
            "argument %d has a '?', which Java puts for any character that %s lacks; run bloomery.cmd, which passes text as typed"
                .formatted(i + 1, encoding));
      }
    }
    return decoded;
  }

  /**
   * Splits a command line by the rules of Microsoft's C runtime. Quotes group words, and two within
   * quotes stand for one. Backslashes are plain except before a quote: there each pair stands for
   * one, and an odd one makes the quote plain.
   */
  static String[] split(String line) {
    List<String> words = new ArrayList<>();
    StringBuilder word = null;
    boolean isQuoted = false;
    int backslashes = 0;
    for (int at = 0; at < line.length(); at++) {
      char c = line.charAt(at);
      if (!isQuoted && (c == ' ' || c == '\t')) {
        if (word != null) {
          words.add(word.toString());
        }
        word = null;
      } else {
        word = word == null ? new StringBuilder() : word;
        if (c != '"') {
          word.append(c);
        } else {
          word.setLength(word.length() - (backslashes + 1) / 2);
          if (backslashes % 2 == 1) {
            word.append(c);
          } else if (isQuoted && line.startsWith("\"", at + 1)) {
            word.append(line.charAt(++at));
          } else {
            isQuoted = !isQuoted;
          }
        }
      }
      backslashes = c == '\\' ? backslashes + 1 : 0;
    }
    if (word != null) {
      words.add(word.toString());
    }
    return words.toArray(String[]::new);
  }
}
