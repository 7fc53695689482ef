package io.bloomery.promises;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.Cursor;
import io.bloomery.Store;
import io.bloomery.options.KeyRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the stores in testdata/v1 hold. The first release wrote them, and they are never written
 * again. Each has a merged table with every key, a flushed table of changes, and further changes in
 * its log. The store "bloom" is as a killed process leaves it, and the others were closed.
 */
final class GoldenStores {
  static final Instant WRITTEN = Instant.parse("2026-01-01T00:00:00Z");
  static final Instant EXPIRY = Instant.parse("2030-01-01T00:00:00Z");
  static final int KEYS = 3000;

  private GoldenStores() {}

  static String key(int number) {
    return "key" + (10_000 + number);
  }

  static boolean expires(int number) {
    return number % 7 == 3;
  }

  /** Returns the value in the oldest table. */
  static String firstValue(int number) {
    return "value " + number;
  }

  /** Returns the final value, or null for a key that was deleted in a table or in the log. */
  static String lastValue(int number) {
    return switch (number % 100) {
      case 1, 2 -> null;
      case 4 -> "flushed again";
      case 5 -> "only in the log";
      default -> firstValue(number);
    };
  }

  /** Returns the final rows, as {@link #rowsOf} gives them. */
  static NavigableMap<String, String> rows(boolean hasExpired) {
    NavigableMap<String, String> rows = new TreeMap<>();
    for (int number = 0; number < KEYS; number++) {
      if (lastValue(number) != null && !(hasExpired && expires(number))) {
        rows.put(key(number), row(lastValue(number), expires(number) ? EXPIRY : null));
      }
    }
    return rows;
  }

  static String row(String value, Instant expiry) {
    return expiry == null ? value : value + " until " + expiry;
  }

  /** Returns each key of a scan with its value and any expiry. */
  static Map<String, String> rowsOf(Store store, KeyRange range) {
    Map<String, String> rows = new TreeMap<>();
    try (Cursor cursor = store.scan(range)) {
      while (cursor.next()) {
        rows.put(
            new String(cursor.key(), UTF_8),
            row(new String(cursor.value(), UTF_8), cursor.expiresAt()));
      }
    }
    return rows;
  }

  static List<Path> filesOf(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> !file.endsWith("LOCK")).sorted().toList();
    }
  }

  static void copy(Path from, Path to) throws IOException {
    Files.createDirectories(to);
    for (Path file : filesOf(from)) {
      Files.copy(file, to.resolve(file.getFileName()));
    }
  }
}
