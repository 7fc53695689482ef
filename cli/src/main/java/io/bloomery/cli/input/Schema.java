package io.bloomery.cli.input;

import static io.bloomery.cli.input.Wanted.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which cells make a row: the same rules for the columns of CSV and the fields of JSON. */
final class Schema {
  /** The cells of one record, by their places among the names. */
  interface Cells {
    byte[] get(int place) throws BadRow;
  }

  final List<Integer> keys;

  private final Wanted wanted;
  private final List<String> names;
  private final int value;
  private final int expiry;
  private final List<Integer> unused;

  /** Unused cells whose names speak of an expiry, where the user has not said if they are one. */
  private final List<Integer> doubtful;

  /** Takes the cells that flags or defaults chose, and the others of the record. */
  Schema(
      Wanted wanted,
      List<String> names,
      List<Integer> keys,
      int value,
      int namedExpiry,
      List<Integer> others) {
    this.wanted = wanted;
    this.names = names;
    this.keys = keys;
    this.value = value;
    List<Integer> likely =
        others.stream()
            .filter(place -> wanted.expires() == null && Expiries.mayBeIn(names.get(place)))
            .toList();
    expiry =
        Wanted.matching(names, Expiries.NAME).stream()
            .filter(likely::contains)
            .findFirst()
            .orElse(namedExpiry);
    unused = others.stream().filter(place -> place != expiry).toList();
    doubtful = likely.stream().filter(place -> place != expiry).toList();
  }

  /** Takes the whole record as JSON, if that is the value, and says if a key may be blank. */
  Row toRow(Cells cells, byte @Nullable [] whole, boolean takesAnyKey, InputText text, long line)
      throws BadRow {
    Instant expiresAt =
        expiry == NONE ? null : Expiries.parse(names.get(expiry), textOf(cells.get(expiry)));
    for (int place : expiresAt == null ? doubtful : List.<Integer>of()) {
      refuseUnusedExpiry(names.get(place), textOf(cells.get(place)), text, line);
    }
    List<byte[]> parts = new ArrayList<>();
    for (int key : keys) {
      parts.add(cells.get(key));
    }
    if (!takesAnyKey && !wanted.isRange() && parts.stream().allMatch(Row::isBlank)) {
      boolean hasOthers = wanted.keys().isEmpty() && !unused.isEmpty();
      throw new BadRow("the key is blank" + (hasOthers ? "; " + keyAdvice() : ""), hasOthers);
    }
    byte[] key = join(parts, text, line);
    byte[] rest = whole != null ? whole : value == NONE ? new byte[0] : cells.get(value);
    if (wanted.isRange() && !Row.isBlank(rest)) {
      parts.set(parts.size() - 1, rest); // The two bounds differ only in their last part.
      rest = join(parts, text, line);
    }
    return Row.read(key, wanted.decodeKey(), rest, expiresAt);
  }

  private static void refuseUnusedExpiry(String name, String time, InputText text, long line) {
    try {
      if (Expiries.parse(name, time) != null) {
        throw text.refusal(
            line,
            "'%s' may say when rows expire; if it does, add --expires %s; if not, add --expires none"
                .formatted(name, Wanted.asArgument(name)));
      }
    } catch (BadRow noTime) {
      throw text.refusal(line, "rows may be meant to expire, but " + noTime.problem());
    }
  }

  /** Different parts make different keys so long as the first separator after a part is ours. */
  private byte[] join(List<byte[]> parts, InputText text, long line) throws BadRow {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    String separator = wanted.keySeparator();
    for (byte[] bytes : parts.subList(0, parts.size() - 1)) {
      String part = textOf(bytes);
      if (!separator.isEmpty() && (part + separator).indexOf(separator) < part.length()) {
        throw new BadRow(
            "a part of the key has the separator '%s' in it, so two rows could get one key; give --key-separator one that no part has"
                .formatted(separator),
            true);
      }
    }
    if (parts.stream().anyMatch(Row::isBlank)) {
      text.warn(line, "a part of the key is blank");
    }
    ByteArrayOutputStream key = new ByteArrayOutputStream();
    key.writeBytes(parts.get(0));
    for (byte[] part : parts.subList(1, parts.size())) {
      key.writeBytes(separator.getBytes(UTF_8));
      key.writeBytes(part);
    }
    return key.toByteArray();
  }

  private static String textOf(byte[] cell) {
    return new String(cell, UTF_8);
  }

  String keyAdvice() {
    return "for keys from another column, give --key one of %s%s"
        .formatted(Choices.quoted(names), wanted.valueAdvice());
  }

  Choices choices(String noun, long headerLine) {
    return new Choices(
        noun,
        keys.stream().map(names::get).toList(),
        value == NONE ? null : names.get(value),
        wanted.isWholeRow(),
        expiry == NONE ? null : names.get(expiry),
        wanted.isWholeRow() ? List.of() : unused.stream().map(names::get).toList(),
        headerLine);
  }
}
