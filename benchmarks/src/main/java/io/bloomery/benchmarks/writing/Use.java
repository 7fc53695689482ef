package io.bloomery.benchmarks.writing;

import java.util.Locale;

/** The uses, in the order in which they run and are shown. */
public enum Use {
  /** A put of a new row, with a key of 16 random bytes and a value of 100. */
  LOAD("Load", RowKind.PLAIN, 4_000_000),
  TWO("Load, two threads", RowKind.PLAIN, 2_000_000),
  KILOBYTE("Load, 1 kB values", new RowKind(false, 1000), 800_000),
  LARGE("Load, 16 kB values", new RowKind(false, 16_000), 50_000),
  /** Keys of 55 bytes that share their first 32. */
  URLS("Load, URL keys", new RowKind(true, 24), 3_000_000),
  /** A get that misses, and a put. */
  DEDUPLICATE("De-duplicate", RowKind.PLAIN, 3_000_000),
  /** A hit and an overwrite. */
  UPDATE("Update", RowKind.PLAIN, 2_000_000),
  /** A seek with 20 rows, and four overwrites. */
  BROWSE("Browse", RowKind.PLAIN, 2_000_000);

  final String title;

  @SuppressWarnings("ImmutableEnumChecker") // A record of two numbers.
  final RowKind kind;

  /** The rows that the store has at the end. */
  final int rows;

  Use(String title, RowKind kind, int rows) {
    this.title = title;
    this.kind = kind;
    this.rows = rows;
  }

  String titleWith(int scaledRows) {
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
