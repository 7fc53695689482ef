package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.internal.entry.Times;
import java.io.ByteArrayOutputStream;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The columns or fields that the user asked for, and how a row is made of them.
 *
 * @param keys empty for the default
 * @param expires the name given with {@code --expires}
 */
record Wanted(
    List<String> keys,
    String keySeparator,
    @Nullable String value,
    boolean isWholeRow,
    @Nullable String expires) {
  /** Where {@code export} writes an expiry. */
  static final String EXPIRY = "expiresAt";

  /** As in +0100, and in the +01 that PostgreSQL writes. */
  private static final Pattern SHORT_OFFSET = Pattern.compile("([+-]\\d\\d)(\\d\\d)?$");

  private static final Pattern LIKE_AN_EXPIRY =
      Pattern.compile("(?i) *expir(es?|y|ation)[ _-]?(at|on|date|time)? *");

  /** Returns the name that {@code --expires} gave, unless that was "none". */
  @Nullable String namedExpiry() {
    return "none".equals(expires) ? null : expires;
  }

  byte[] key(List<byte[]> parts, InputText text, long line) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    if (parts.stream().anyMatch(part -> new String(part, UTF_8).isBlank())) {
      text.warn(line, "a part of the key is blank; check --key");
    }
    byte[] separator = keySeparator.getBytes(UTF_8);
    ByteArrayOutputStream key = new ByteArrayOutputStream();
    for (byte[] part : parts.subList(0, parts.size() - 1)) {
      if (new String(part, UTF_8).contains(keySeparator)) {
        text.warn(
            line,
            "a part of the key has the separator '"
                + keySeparator
                + "' in it, so different rows can get one key; choose another with --key-separator");
      }
      key.writeBytes(part);
      key.writeBytes(separator);
    }
    key.writeBytes(parts.get(parts.size() - 1));
    return key.toByteArray();
  }

  /**
   * Reads a time. If it is none, that is an error where an expiry was surely meant, and otherwise a
   * warning.
   */
  static @Nullable Instant expiry(
      String name, String time, boolean isMeant, InputText text, long line) throws BadRow {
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
      String problem =
          "%s is %s, and must be a time before 2262 with its zone, such as 2030-01-31T12:00:00Z"
              .formatted(Choices.quoted(List.of(name)), Choices.quoted(List.of(time)));
      if (isMeant) {
        throw new BadRow(problem);
      }
      text.warn("no time", line, problem + "; such rows get no expiry from it");
      return null;
    }
  }

  /** Takes the name of a column or field that has no part in the row. */
  void warnIfLikeAnExpiry(String name, InputText text, long line) {
    if (expires == null && LIKE_AN_EXPIRY.matcher(name).matches()) {
      text.warn(
          "unused expiry",
          line,
          "rows do not expire by '" + name + "'; name it with --expires, or give --expires none");
    }
  }
}
