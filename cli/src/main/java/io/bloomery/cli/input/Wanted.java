package io.bloomery.cli.input;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns or fields that the user asked for, and how a name finds one.
 *
 * @param keys empty for the default
 * @param expires what was given with {@code --expires}
 * @param isRange whether the key is the start of a range, and the value its end
 * @param decodeKey turns a key as the file spells it into the key that is meant
 */
record Wanted(
    List<String> keys,
    String keySeparator,
    @Nullable String value,
    boolean isWholeRow,
    @Nullable String expires,
    boolean isRange,
    UnaryOperator<byte[]> decodeKey) {
  static final int NONE = -1;

  /** Takes these names for the bounds that no flag has chosen. */
  Wanted orElse(BoundNames bounds) {
    return new Wanted(
        keys.isEmpty() ? List.of(bounds.start()) : keys,
        keySeparator,
        value == null ? bounds.end() : value,
        isWholeRow,
        expires,
        isRange,
        decodeKey);
  }

  /** Returns the name that {@code --expires} gave, unless that was "none". */
  @Nullable String namedExpiry() {
    return "none".equals(expires) ? null : expires;
  }

  /** Returns the names of the key and the value, which a header must have. */
  List<String> headerNames() {
    return Stream.concat(keys.stream(), Stream.ofNullable(value))
        .filter(name -> !name.matches("\\d+"))
        .toList();
  }

  /** Returns what follows the advice to give {@code --key}, which alone may leave values empty. */
  String valueAdvice() {
    return value != null || isWholeRow || isRange ? "" : ", and add --value or --whole-row";
  }

  /** With nothing between them, different parts can make one key. */
  @Nullable String adviceForRepeats() {
    return keys.size() > 1 && keySeparator.isEmpty()
        ? "give a --key-separator that is not empty"
        : null;
  }

  /** An exact name wins over one in another letter case. */
  static List<Integer> matching(List<String> names, String name) {
    List<Integer> alike =
        IntStream.range(0, names.size())
            .filter(i -> names.get(i).strip().equalsIgnoreCase(name.strip()))
            .boxed()
            .toList();
    List<Integer> exact = alike.stream().filter(i -> names.get(i).equals(name)).toList();
    return exact.isEmpty() ? alike : exact;
  }

  /** Returns the place of a name, or else of a number from 1 to {@code count}, or else NONE. */
  static int find(List<String> names, int count, String noun, String flag, @Nullable String name)
      throws BadRow {
    if (name == null) {
      return NONE;
    }
    List<Integer> named = matching(names, name);
    if (named.size() > 1) {
      throw new BadRow(
          "several %ss are named '%s'; give %s the exact name, or a number"
              .formatted(noun, name, flag));
    }
    if (named.isEmpty() && name.matches("[1-9]\\d{0,8}") && Integer.parseInt(name) <= count) {
      return Integer.parseInt(name) - 1;
    }
    return named.isEmpty() ? NONE : named.get(0);
  }

  /** Spells a name for a flag in our advice, so that a shell takes it as one word of text. */
  static String asArgument(String name) {
    return name.matches("\\w[\\w.-]*") ? name : "'" + name.replace("'", "'\\''") + "'";
  }
}
