package io.bloomery.api;

import static io.bloomery.rig.Fixtures.hexOf;

import io.bloomery.Cursor;
import io.bloomery.rig.Fixtures;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What a store must answer: a sorted map, and the time by which its values expire. */
final class SortedMapModel {
  private record Row(String value, Instant expiresAt) {}

  /** Keys are in hex, which sorts as unsigned bytes do. */
  private final NavigableMap<String, Row> rows;

  private final InstantSource clock;

  SortedMapModel(InstantSource clock) {
    this(new TreeMap<>(), clock);
  }

  private SortedMapModel(NavigableMap<String, Row> rows, InstantSource clock) {
    this.rows = rows;
    this.clock = clock;
  }

  static String describe(Cursor cursor) {
    return hexOf(cursor.key()) + new Row(hexOf(cursor.value()), cursor.expiresAt());
  }

  SortedMapModel frozen() {
    return new SortedMapModel(new TreeMap<>(rows), InstantSource.fixed(clock.instant()));
  }

  /** Returns a copy of the rows, whose time goes on. */
  SortedMapModel copy() {
    return new SortedMapModel(new TreeMap<>(rows), clock);
  }

  void become(SortedMapModel other) {
    rows.clear();
    rows.putAll(other.rows);
  }

  /** Returns the keys whose rows had expired by {@code earlier}, and are live now. */
  List<byte[]> returnedSince(Instant earlier) {
    return rows.entrySet().stream()
        .filter(row -> row.getValue().expiresAt != null && isLive(row.getValue()))
        .filter(row -> !row.getValue().expiresAt.isAfter(earlier))
        .map(row -> Fixtures.hex(row.getKey()))
        .toList();
  }

  Instant expiresAt(byte[] key) {
    return get(key) == null ? null : rows.get(hexOf(key)).expiresAt;
  }

  void put(byte[] key, byte[] value, Instant expiresAt) {
    rows.put(hexOf(key), new Row(hexOf(value), expiresAt));
  }

  void delete(byte[] key) {
    rows.remove(hexOf(key));
  }

  void deleteIf(Predicate<String> inRange) {
    rows.keySet().removeIf(inRange);
  }

  String get(byte[] key) {
    Row row = rows.get(hexOf(key));
    return row != null && isLive(row) ? row.value : null;
  }

  /** Filters every key, so that it shares no arithmetic on bounds with the store. */
  List<String> scan(Predicate<String> inRange, boolean reversed) {
    return (reversed ? rows.descendingMap() : rows)
        .entrySet().stream()
            .filter(row -> inRange.test(row.getKey()) && isLive(row.getValue()))
            .map(row -> row.getKey() + row.getValue())
            .toList();
  }

  private boolean isLive(Row row) {
    return row.expiresAt == null || clock.instant().isBefore(row.expiresAt);
  }
}
