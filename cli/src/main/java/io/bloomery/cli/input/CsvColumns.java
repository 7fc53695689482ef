package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.text.Figures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns of one CSV file, and which of them make a row. */
final class CsvColumns {
  private static final int NONE = -1;

  private final InputText text;
  private final Wanted wanted;
  private final long line;

  /** Empty if the file has no header. */
  private final List<String> header;

  private final Set<String> headerNames;

  /** A name for each column that no other has. */
  private final List<String> names = new ArrayList<>();

  private final List<Integer> keys = new ArrayList<>();
  private final List<Integer> unused;
  private final int value;
  private final int expiry;
  private final int lastInUse;

  /** Takes the file's first row, which is on {@code line}. */
  CsvColumns(InputText text, Wanted wanted, List<String> first, boolean isHeader, long line) {
    this.text = text;
    this.wanted = wanted;
    this.line = line;
    this.header = isHeader ? first : List.of();
    this.headerNames = new HashSet<>(header);
    nameColumns(first.size());
    wanted.keys().forEach(name -> keys.add(column("--key", name)));
    if (keys.isEmpty()) {
      keys.add(0);
    }
    unused = new ArrayList<>(IntStream.range(0, first.size()).boxed().toList());
    unused.removeAll(keys);
    int namedExpiry = take(column("--expires", wanted.namedExpiry()));
    value = take(wanted.value() == null ? plainValue() : column("--value", wanted.value()));
    expiry =
        wanted.expires() != null
            ? namedExpiry
            : take(
                matching(header, Wanted.EXPIRY).stream()
                    .filter(unused::contains)
                    .findFirst()
                    .orElse(NONE));
    int lastStored =
        wanted.isWholeRow()
            ? IntStream.range(0, first.size())
                .filter(column -> !isUnnamed(column))
                .max()
                .orElse(NONE)
            : value;
    lastInUse = Collections.max(List.of(Collections.max(keys), lastStored, namedExpiry));
    unused.forEach(column -> wanted.warnIfLikeAnExpiry(names.get(column), text, line));
  }

  /** Returns the column after a default key, or the only one that is left beside a chosen key. */
  private int plainValue() {
    if (wanted.isWholeRow() || unused.isEmpty()) {
      return NONE;
    }
    if (wanted.keys().isEmpty() || unused.size() == 1) {
      return unused.get(0);
    }
    List<Integer> named = unused.stream().filter(column -> !isUnnamed(column)).toList();
    return named.size() == 1 ? named.get(0) : NONE;
  }

  /** A delimiter at the end of each line makes such a column. */
  private boolean isUnnamed(int column) {
    return !header.isEmpty() && header.get(column).isBlank();
  }

  private void nameColumns(int count) {
    Set<String> taken = new HashSet<>();
    for (int column = 0; column < count; column++) {
      String name =
          header.isEmpty() || isUnnamed(column) ? String.valueOf(column + 1) : header.get(column);
      while (!taken.add(name)) {
        name += "_" + (column + 1);
      }
      names.add(name);
    }
  }

  private int take(int column) {
    unused.remove(Integer.valueOf(column));
    return column;
  }

  private int column(String flag, @Nullable String name) {
    if (name == null) {
      return NONE;
    }
    List<Integer> named = matching(header, name);
    if (named.size() == 1) {
      return named.get(0);
    }
    if (named.size() > 1) {
      throw text.badLine(
          line, "several columns are named '" + name + "'; give " + flag + " a number");
    }
    if (name.matches("[1-9]\\d{0,8}") && Integer.parseInt(name) <= names.size()) {
      return Integer.parseInt(name) - 1;
    }
    throw text.badLine(
        line,
        "%s '%s' is none of the columns %s; check the name and --delimiter"
            .formatted(flag, name, Choices.quoted(names)));
  }

  /** An exact name wins over one in another letter case. */
  static List<Integer> matching(List<String> fields, String name) {
    List<Integer> exact =
        IntStream.range(0, fields.size()).filter(i -> fields.get(i).equals(name)).boxed().toList();
    return !exact.isEmpty()
        ? exact
        : IntStream.range(0, fields.size())
            .filter(i -> fields.get(i).strip().equalsIgnoreCase(name.strip()))
            .boxed()
            .toList();
  }

  int count() {
    return names.size();
  }

  boolean isHeader(List<String> fields) {
    return fields.equals(header);
  }

  /** Returns whether a row has the header's names in another order, and so starts another file. */
  boolean isReorderedHeader(List<String> fields) {
    return fields.size() == header.size()
        && !isHeader(fields)
        && headerNames.contains(fields.get(0))
        && headerNames.equals(new HashSet<>(fields));
  }

  Row toRow(List<String> fields, long at) throws BadRow {
    if (fields.size() <= lastInUse || !fields.stream().skip(count()).allMatch(String::isBlank)) {
      throw new BadRow(
          "the row has %s, but the first has %d"
              .formatted(Figures.count(fields.size(), "column"), count()));
    }
    List<byte[]> parts = keys.stream().map(column -> fields.get(column).getBytes(UTF_8)).toList();
    String time = expiry == NONE || expiry >= fields.size() ? "" : fields.get(expiry);
    Row row =
        Row.read(
            wanted.key(parts, text, at),
            valueOf(fields),
            time.isEmpty()
                ? null
                : Wanted.expiry(names.get(expiry), time, wanted.expires() != null, text, at));
    parts.forEach(part -> text.warnOfSpaces(at, part, "key"));
    // A header typed as "id, name" shows that such spaces are habit, and not meant.
    if (value != NONE && names.get(value).startsWith(" ")) {
      text.warnOfSpaces(at, row.value(), "value");
    }
    return row;
  }

  private byte[] valueOf(List<String> fields) {
    if (!wanted.isWholeRow()) {
      return value == NONE ? new byte[0] : fields.get(value).getBytes(UTF_8);
    }
    Map<String, String> row = new LinkedHashMap<>();
    for (int column = 0; column < Math.min(count(), fields.size()); column++) {
      if (!isUnnamed(column) || !fields.get(column).isEmpty()) {
        row.put(names.get(column), fields.get(column));
      }
    }
    return JsonText.object(row);
  }

  Choices choices() {
    return new Choices(
        "column",
        keys.stream().map(names::get).toList(),
        value == NONE ? null : names.get(value),
        wanted.isWholeRow(),
        expiry == NONE ? null : names.get(expiry),
        wanted.isWholeRow() ? List.of() : unused.stream().map(names::get).toList(),
        header.isEmpty() ? 0 : line);
  }
}
