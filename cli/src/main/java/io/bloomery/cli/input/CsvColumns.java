package io.bloomery.cli.input;

import static io.bloomery.cli.input.Wanted.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of one CSV file: their names, and which of them the flags and defaults choose. */
final class CsvColumns {
  final Schema schema;

  /** What to do if a key repeats, or null if that is no cause for doubt. */
  final @Nullable String adviceForRepeats;

  /** As typed, and empty if the file has none. */
  final List<String> header;

  private final Wanted wanted;
  private final List<String> firstRow;
  private final Set<String> headerCells;

  /** A name for each column that no other has. */
  private final List<String> names = new ArrayList<>();

  private final List<Integer> keys = new ArrayList<>();
  private final int value;

  CsvColumns(Wanted wanted, List<String> firstRow, boolean isHeader, int least) throws BadRow {
    this.wanted = wanted;
    this.firstRow = firstRow;
    this.header = isHeader ? firstRow : List.of();
    this.headerCells = new HashSet<>(header);
    int count = Math.max(least, firstRow.size());
    Set<String> taken = new HashSet<>();
    for (int column = 0; column < count; column++) {
      String name = isNamed(column) ? header.get(column).strip() : String.valueOf(column + 1);
      while (!taken.add(name)) {
        name += "_" + (column + 1);
      }
      names.add(name);
    }
    for (String key : wanted.keys()) {
      keys.add(column("--key", key));
    }
    if (keys.isEmpty()) {
      keys.add(0);
    }
    int expiry = column("--expires", wanted.namedExpiry());
    List<Integer> others = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    others.removeIf(column -> keys.contains(column) || column == expiry);
    value = wanted.value() == null ? plainValue(others) : column("--value", wanted.value());
    others.remove(Integer.valueOf(value));
    schema = new Schema(wanted, names, keys, value, expiry, others);
    adviceForRepeats =
        !wanted.keys().isEmpty() || count == 1
            ? wanted.adviceForRepeats()
            : "%s; to let the last row of each key win, add --key %s%s"
                .formatted(
                    schema.keyAdvice(),
                    argument(0),
                    value == NONE || wanted.value() != null ? "" : " --value " + argument(value));
  }

  /**
   * Returns the column after a default key, or the only one that is left beside a chosen key. A
   * column that is named like an expiry does not count while another is left.
   */
  private int plainValue(List<Integer> others) throws BadRow {
    if (wanted.isWholeRow() || others.isEmpty()) {
      return NONE;
    }
    List<Integer> named = others.stream().filter(at -> header.isEmpty() || isNamed(at)).toList();
    List<Integer> data = named.stream().filter(at -> !Expiries.mayBeIn(names.get(at))).toList();
    if (!wanted.keys().isEmpty()) {
      return Stream.of(data, named, others)
          .filter(left -> left.size() == 1)
          .map(left -> left.get(0))
          .findFirst()
          .orElse(NONE);
    }
    int next = others.get(0);
    if (wanted.expires() == null && Expiries.mayBeIn(names.get(next)) && !data.isEmpty()) {
      throw new BadRow(
          "'%s' may be an expiry or the value; add --value %s or --value %s"
              .formatted(names.get(next), argument(data.get(0)), argument(next)));
    }
    return next;
  }

  /** A delimiter at the end of each line makes a column with no name. */
  private boolean isNamed(int column) {
    return column < header.size() && !header.get(column).isBlank();
  }

  private int column(String flag, @Nullable String name) throws BadRow {
    int column = Wanted.find(header, names.size(), "column", flag, name);
    if (column == NONE && name != null) {
      throw new BadRow(
          "%s '%s' is none of the columns %s; check the name and --delimiter"
              .formatted(flag, name, Choices.quoted(names)));
    }
    return column;
  }

  /** Returns the column's name if that finds it and needs no quotes, and otherwise its number. */
  private String argument(int column) {
    String name = names.get(column);
    return Wanted.asArgument(name).equals(name) && Wanted.matching(header, name).size() == 1
        ? name
        : String.valueOf(column + 1);
  }

  int count() {
    return names.size();
  }

  /** Returns whether a header that nothing named has only its first cell, and this row has more. */
  boolean isTitleAbove(List<String> fields) {
    return wanted.headerNames().isEmpty()
        && isNamed(0)
        && filled(header) == 1
        && filled(fields) > 1;
  }

  /**
   * Returns whether the only cell of a row may be a note, a piece of a row, or differently split.
   */
  boolean isOddAlone(String cell) {
    return value > 0 || (filled(firstRow) > 1 && cell.strip().matches("(?s).*[ ,;|\t].*"));
  }

  boolean hasQuotedKey(List<String> fields, String typed) {
    return keys.stream()
        .anyMatch(key -> typed.contains('"' + cell(fields, key).replace("\"", "\"\"") + '"'));
  }

  static long filled(List<String> fields) {
    return fields.stream().filter(field -> !field.isBlank()).count();
  }

  /** Returns whether a row has the header's names in another order, and so starts another file. */
  boolean isReorderedHeader(List<String> fields) {
    return fields.size() == header.size()
        && !fields.equals(header)
        && headerCells.contains(fields.get(0))
        && headerCells.equals(new HashSet<>(fields));
  }

  Row toRow(List<String> fields, InputText text, long line) throws BadRow, IOException {
    byte[] whole = wanted.isWholeRow() ? wholeRow(fields) : null;
    Row row = schema.toRow(at -> cell(fields, at).getBytes(UTF_8), whole, false, text, line);
    // A space that nobody can see makes every lookup miss.
    if (keys.stream().anyMatch(key -> Row.hasOuterSpace(cell(fields, key).getBytes(UTF_8)))) {
      text.warn(line, "a space at either end of a key is part of the key; --trim drops it");
    }
    // A first row such as "id, name" shows that such spaces are habit, and not meant.
    int stored = wanted.isWholeRow() ? 1 : value;
    if (cell(firstRow, stored).startsWith(" ") && cell(fields, stored).startsWith(" ")) {
      text.warn(line, "a space after the delimiter is part of the value; --trim drops it");
    }
    return row;
  }

  /** The cells that a short row lacks are empty. */
  private static String cell(List<String> fields, int column) {
    return column != NONE && column < fields.size() ? fields.get(column) : "";
  }

  private byte[] wholeRow(List<String> fields) throws IOException {
    Map<String, String> row = new LinkedHashMap<>();
    for (int column = 0; column < count(); column++) {
      if (header.isEmpty() || isNamed(column) || !cell(fields, column).isEmpty()) {
        row.put(names.get(column), cell(fields, column));
      }
    }
    return JsonText.object(row);
  }
}
