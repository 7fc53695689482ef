package io.bloomery.cli.report;

import java.util.Locale;

/** The page's colours. Each means the same wherever it is used. */
enum Tone {
  /** A filter's "no", which saves a read. */
  GOOD,
  /** A wasted read, or the lack of a filter. */
  COSTLY,
  /** An entry that was found, and the read that it needs. */
  FOUND,
  /** None of these. */
  QUIET;

  /** Returns the name of the style sheet's class. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
