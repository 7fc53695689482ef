package io.bloomery.cli.input;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** One field that is looked for in each object, and the best match for it in the current one. */
final class JsonField {
  private static final String BINARY = "Base64";
  static final int NO_MATCH = Integer.MAX_VALUE;

  private final String name;
  private final String flag;
  private int rank = NO_MATCH;
  private boolean isTied;
  private String found = "";
  private byte @Nullable [] bytes;

  /** {@code name} may also be a number from 1, or a path such as {@code user.email}. */
  JsonField(String name, String flag) {
    this.name = name;
    this.flag = flag;
  }

  void forget() {
    rank = NO_MATCH;
    isTied = false;
    bytes = null;
  }

  /**
   * Returns how well a field fits, where lower is better: an exact name wins over another letter
   * case, and either over a number.
   */
  int rank(String path, boolean isNested, int number) {
    String plain = isBinary(path) ? path.substring(0, name.length()) : path;
    if (plain.equalsIgnoreCase(name)) {
      return (plain.equals(name) ? 0 : 2) + (isNested ? 1 : 0);
    }
    return !isNested && name.equals(Integer.toString(number)) ? 4 : NO_MATCH;
  }

  boolean isBinary(String path) {
    return path.length() == name.length() + BINARY.length() && path.equalsIgnoreCase(name + BINARY);
  }

  boolean liesIn(String path) {
    return name.startsWith(".", path.length())
        && name.regionMatches(true, 0, path, 0, path.length());
  }

  /** Takes null for JSON's null. */
  void offer(int fit, String path, byte @Nullable [] value) {
    if (fit <= rank) {
      isTied = fit == rank;
      rank = fit;
      found = isBinary(path) ? path.substring(0, name.length()) : path;
      bytes = value;
    }
  }

  boolean isFound() {
    return rank != NO_MATCH;
  }

  boolean isFoundAt(String path) {
    return isFound() && (found.equals(path) || isBinary(path));
  }

  /** Returns the field's name as the file spells it, if it has been seen. */
  String name() {
    return found.isEmpty() ? name : found;
  }

  byte @Nullable [] bytes() throws BadRow {
    if (isTied) {
      throw new BadRow(
          "several fields are named '" + name + "'; give " + flag + " the exact name, or a number");
    }
    return bytes;
  }

  BadRow missing(Collection<String> known) {
    return new BadRow(
        isFound()
            ? "'" + name + "' is null, and a key cannot be"
            : "the object has no '%s'; with %s, name one of %s"
                .formatted(name, flag, known.isEmpty() ? "its fields" : Choices.quoted(known)));
  }
}
