package io.bloomery.cli.input;

/** What the user has said about lines that start with #, which no format of ours defines. */
enum Comments {
  SKIPPED,
  DATA,
  /** Such a line is data where it is a row like any other, as is {@code #ff0000,red}. */
  UNDECIDED;

  static boolean hasSign(byte[] line) {
    return line.length > 0 && line[0] == '#';
  }

  static boolean looksLikeOne(byte[] line) {
    return hasSign(line) && line.length > 1 && line[1] == ' ';
  }

  /** Takes the flags that skip them. */
  static String advice(String toSkip) {
    return "this line starts with #; if such lines are comments, add %s; to keep such lines, add --no-comments"
        .formatted(toSkip);
  }
}
