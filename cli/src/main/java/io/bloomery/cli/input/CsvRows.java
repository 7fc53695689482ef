package io.bloomery.cli.input;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows from a CSV or TSV file, or from several that were joined. */
final class CsvRows extends RowSource {
  /** How far down a header is looked for, below a title and notes. */
  private static final int MAX_TITLE_ROWS = 20;

  private static final int MAX_TITLE_CHARS = 1 << 20;

  /** How many rows below a title may have one column too. */
  private static final int MAX_NOTES = 3;

  private final CsvRecords records;
  private final Wanted wanted;
  private final boolean hasHeader;
  private @Nullable CsvColumns columns;
  private @Nullable Choices firstChoices;
  private byte[] header = new byte[0];

  private byte[] typed = new byte[0];

  CsvRows(InputText text, CsvRecords records, Wanted wanted, boolean hasHeader) {
    super(text);
    this.records = records;
    this.wanted = wanted;
    this.hasHeader = hasHeader;
  }

  @Override
  @Nullable Row read() throws BadRow {
    for (CsvRecords.Parsed record = records.next(); record != null; record = records.next()) {
      line = record.line();
      typed = record.typed();
      if (columns == null || record.startsFile() || columns.isReorderedHeader(record.fields())) {
        columns = null;
        if (Delimiters.HINT.matcher(records.joined(record)).matches()) {
          skipped++;
          continue;
        }
        if (hasHeader) {
          start(findHeader(record));
          continue;
        }
      }
      if (record.problem() != null) {
        throw new BadRow(record.problem());
      }
      CsvColumns known = columns == null ? start(record) : columns;
      if (known.isHeader(record.fields())) {
        skipped++; // Files that were joined repeat their header.
        continue;
      }
      Row row = known.toRow(record.fields(), line);
      if (records.swallowsRows(record, known.count())) {
        text.warn(
            line,
            "quotes join several lines into this row, though they look like rows; if quotes are part of the data, add --no-quotes");
      }
      if (records.keepsQuotesAroundAField(record)) {
        text.warn(
            line,
            "the quotes around a field are stored too; if only a few rows have stray quotes, use --rejects in place of --no-quotes");
      }
      return row;
    }
    return null;
  }

  private CsvColumns start(CsvRecords.Parsed first) {
    CsvColumns chosen = new CsvColumns(text, wanted, fieldsOf(first), hasHeader, first.line());
    columns = chosen;
    if (hasHeader) {
      header = first.typed();

      skipped += firstChoices == null ? 0 : 1;
    }
    Choices choices = chosen.choices();
    if (firstChoices == null) {
      firstChoices = choices;
    } else if (!choices.areLike(firstChoices)) {
      text.warn(
          "another file",
          first.line(),
          "another file starts here, with other columns. " + String.join(" ", choices.sentences()));
    }
    return chosen;
  }

  /** No load can go on without its header. */
  private List<String> fieldsOf(CsvRecords.Parsed record) {
    if (record.problem() != null) {
      throw text.badLine(record.line(), record.problem());
    }
    return record.fields();
  }

  /** A column's name finds the header wherever it is. Without one, a title could be data. */
  private CsvRecords.Parsed findHeader(CsvRecords.Parsed first) {
    List<String> names =
        Stream.concat(wanted.keys().stream(), Stream.ofNullable(wanted.value()))
            .filter(name -> !name.matches("\\d+"))
            .toList();
    if (names.isEmpty()) {
      refuseTitle(first);

      return first;
    }
    CsvRecords.Parsed row = first;
    long chars = 0;
    for (int above = 0;
        row != null && above <= MAX_TITLE_ROWS && chars < MAX_TITLE_CHARS;
        above++) {
      List<String> fields = fieldsOf(row);
      if (names.stream().allMatch(name -> !CsvColumns.matching(fields, name).isEmpty())) {
        skipped += above;
        return row;
      }
      chars += fields.stream().mapToLong(String::length).sum();
      row = records.next();
      if (row != null && row.startsFile()) {
        break;
      }
    }
    return first; // Choosing the columns will fail, and list this row's.
  }

  private void refuseTitle(CsvRecords.Parsed first) {
    if (fieldsOf(first).get(0).isBlank() || first.filledFields() > 1) {
      return;
    }
    for (int below = 0; below < MAX_NOTES; below++) {
      CsvRecords.Parsed row = records.peek(below);
      if (row != null && row.filledFields() > 1) {
        throw text.badLine(
            first.line(),
            "this looks like a title, since line %d has more columns; if that line is the header, add --skip %d, and if not, give --key the name of a column"
                .formatted(row.line(), row.line() - 1));
      }
    }
  }

  @Override
  byte[] takeBadRow() {
    return typed;
  }

  @Override
  byte[] header() {
    return header;
  }

  @Override
  public long skipped() {
    return skipped + records.blankRows();
  }

  @Override
  public Optional<Choices> choices() {
    return Optional.ofNullable(firstChoices);
  }
}
