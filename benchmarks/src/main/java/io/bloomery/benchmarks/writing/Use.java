package io.bloomery.benchmarks.writing;

import java.util.Locale;

/** The uses, in the order in which they run and are shown. */
public enum Use {
  LOAD("Load", RowKind.PLAIN, 4_000_000),
  TWO("Load from two threads", RowKind.PLAIN, 2_000_000),
  KILOBYTE("Load values of 1 kB", new RowKind(false, 1000), 800_000),
  LARGE("Load values of 16 kB", new RowKind(false, 16_000), 50_000),
  URLS("Load URLs", new RowKind(true, 24), 3_000_000),
  DEDUPLICATE("De-duplicate", RowKind.PLAIN, 3_000_000),
  UPDATE("Update", RowKind.PLAIN, 2_000_000),
  BROWSE("Browse", RowKind.PLAIN, 2_000_000),
  PACED("Put 1 kB, 50,000 times a second", new RowKind(false, 1000), 500_000),
  TENFOLD("Load ten times the rows", RowKind.PLAIN, 40_000_000);

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker") // A record of two numbers.
  final RowKind kind;

  /** The rows that the store has at the end. */
  final int rows;

  Use(String title, RowKind kind, int rows) {
    this.title = title;
    this.kind = kind;
    this.rows = rows;
  }

  String title(int scaledRows) {
    return String.format(Locale.ROOT, "%s: %,d rows", title, scaledRows);
  }

  /** Returns whether the rows are there before the clock starts. */
  boolean isOnLoadedStore() {
    return this == UPDATE || this == BROWSE;
  }

  /** Returns how many steps are timed in a store of so many rows. */
  int steps(int scaledRows) {
    return this == BROWSE ? scaledRows / 4 : scaledRows;
  }
}
