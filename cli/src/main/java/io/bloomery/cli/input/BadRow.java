package io.bloomery.cli.input;

import static java.util.Objects.requireNonNull;

/**
 * One row cannot be stored. That ends a load, or with {@code --rejects} only sets the row aside.
 */
final class BadRow extends Exception {
  private static final long serialVersionUID = 1;

  BadRow(String problem) {
    super(problem, null, false, false);
  }

  String problem() {
    return requireNonNull(getMessage());
  }
}
