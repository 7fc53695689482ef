package io.bloomery.cli.input;

import io.bloomery.internal.entry.Times;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The times at which rows expire, as files name and spell them. */
final class Expiries {
  /** Where {@code export} writes an expiry. */
  static final String NAME = "expiresAt";

  /** As in +0100, and in the +01 that PostgreSQL writes. */
  private static final Pattern SHORT_OFFSET = Pattern.compile("([+-]\\d\\d)(\\d\\d)?$");

  private static final Pattern NAMES =
      Pattern.compile("(?i)expir(es?|y|ation)[ _-]?(at|on|date|time)?");

  private Expiries() {}

  static boolean mayBeIn(String name) {
    return NAMES.matcher(name).matches();
  }

  /** Takes the column or field, and its cell. An empty one is no expiry. */
  static @Nullable Instant parse(String name, String time) throws BadRow {
    if (time.isBlank()) {
      return null;
    }
    try {
      Instant expiry =
          Instant.parse(
              SHORT_OFFSET
                  .matcher(time.strip().replace(' ', 'T'))
                  .replaceFirst(
                      offset ->
                          offset.group(1)
                              + ":"
                              + Objects.requireNonNullElse(offset.group(2), "00")));
      Times.expiry(expiry);
      return expiry;
    } catch (DateTimeException | IllegalArgumentException e) {
      throw new BadRow(
          "%s is %s, and must be a time before 2262 with its zone, such as 2030-01-31T12:00:00Z; if rows do not expire by it, give --expires none"
              .formatted(Choices.quoted(List.of(name)), Choices.quoted(List.of(time))));
    }
  }
}
