package io.bloomery.cli.measure;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.cli.input.Row;
import io.bloomery.options.KeyRange;
import org.jspecify.annotations.Nullable;

/** What an {@link Experiment} asks about each row. No question reads a value. */
public enum Question {
  /** Whether the store has the row's key. */
  KEY("key"),
  /** Which key is the first that starts with the row's key. */
  PREFIX("prefix"),
  /** Which key is the first from the row's key up to, but without, the row's value. */
  RANGE("range");

  final String noun;

  Question(String noun) {
    this.noun = noun;
  }

  boolean isScan() {
    return this != KEY;
  }

  /** For a scan only. */
  KeyRange rangeOf(Row row) {
    return this == RANGE ? KeyRange.between(row.key(), row.value()) : KeyRange.prefix(row.key());
  }

  /** Returns the key that was found, or null. */
  byte @Nullable [] ask(Store store, Row row) {
    if (!isScan()) {
      return store.contains(row.key()) ? row.key() : null;
    }
    try (Cursor rows = store.scan(rangeOf(row))) {
      return rows.next() ? rows.key() : null;
    }
  }
}
