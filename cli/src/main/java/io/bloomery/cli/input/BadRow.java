package io.bloomery.cli.input;

import static java.util.Objects.requireNonNull;

/**
 * One row cannot be stored. That ends a load, or with {@code --rejects} only sets the row aside.
 */
final class BadRow extends Exception {
  private static final long serialVersionUID = 1;

  /**
   * Whether the advice would give the earlier rows other keys. If such a row ends the load, it does
   * so as a {@link Refusal}, or the next try would leave those rows in the store twice.
   */
  final boolean doubtsTheKeys;

  BadRow(String problem) {
    this(problem, false);
  }

  BadRow(String problem, boolean doubtsTheKeys) {
    super(problem, null, false, false);
    this.doubtsTheKeys = doubtsTheKeys;
  }

  String problem() {
    return requireNonNull(getMessage());
  }
}
