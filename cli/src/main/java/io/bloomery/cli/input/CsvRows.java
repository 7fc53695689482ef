package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomery.cli.text.Figures;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows from a CSV or TSV file, or from several that were joined, and the doubts about them. */
final class CsvRows extends RowSource {
  /** How far down a header is looked for, below a title and notes. */
  private static final int MAX_TITLE_ROWS = 20;

  /** How many rows below a title may have one column too. */
  private static final int MAX_NOTES = 3;

  private final CsvRecords records;
  private final Wanted wanted;
  private final InputFlags flags;
  private final String toSkipComments;

  /** The columns of the current file, the line that gave them, and the records since. */
  private @Nullable CsvColumns columns;

  private long firstLine;
  private long recordsRead;
  private boolean isLaterFile;

  CsvRows(InputText text, CsvRecords records, Wanted wanted, InputFlags flags) throws IOException {
    super(text);
    this.records = records;
    this.wanted = wanted;
    this.flags = flags;
    this.toSkipComments = "--comments" + flags.headerAdvice(text.lines.sample());
  }

  @Override
  @Nullable Row read() throws BadRow, IOException {
    try {
      for (List<String> fields; (fields = records.next()) != null; ) {
        if (startsFile() || (columns != null && columns.isReorderedHeader(fields))) {
          isLaterFile = choices != null;
          columns = null;
        }
        line = records.line;
        if (columns == null && Delimiters.HINT.matcher(typed()).lookingAt()) {
          skipped++;
        } else if (columns == null && !flags.noHeader) {
          skipped += choices == null ? 0 : 1;
          findHeader(fields);
        } else if (columns != null && columns.header.equals(fields)) {
          if (fields.size() == 1) {
            throw new BadRow(
                "the row is like the header; if it is data, add --no-header --skip " + firstLine);
          }
          skipped++; // Files that were joined repeat their header.
        } else {
          return toRow(fields);
        }
      }
      return null;
    } catch (BadRow bad) {
      line = records.line;
      refuseComment(records.typed, line);
      if (columns == null && !flags.noHeader) {
        throw text.refusal(line, bad.problem()); // No load can go on without its header.
      }
      throw bad;
    }
  }

  /** A byte-order mark shows where another file was joined on. */
  private boolean startsFile() {
    return text.lines.lastMarkedLine > line && text.lines.lastMarkedLine <= records.line;
  }

  private String typed() {
    return new String(records.typed, UTF_8);
  }

  /** A column's name finds the header wherever it is. Without one, it is the first row. */
  private void findHeader(List<String> first) throws BadRow, IOException {
    List<String> names = wanted.headerNames();
    byte[] firstTyped = records.typed;
    List<String> row = names.isEmpty() ? null : first;
    long widest = 0;
    for (int above = 0; row != null && above <= MAX_TITLE_ROWS && !startsFile(); above++) {
      InputText.requireText(records.typed);
      if (hasAll(row, names)) {
        line = records.line;
        if (widest >= Math.max(2, CsvColumns.filled(row))) {
          throw text.refusal(
              line,
              "a row above this header fills its columns; if that is a title, %s; if it is data, move the header to the top"
                  .formatted(toSkip(line - 1)));
        }
        skipped += above;
        start(row);
        return;
      }
      widest = Math.max(widest, Comments.hasSign(records.typed) ? 0 : CsvColumns.filled(row));
      row = records.next();
    }
    refuseComment(firstTyped, line);
    InputText.requireText(firstTyped);
    start(first); // If a name is missing, this fails and lists the columns.
  }

  private static boolean hasAll(List<String> fields, List<String> names) {
    return names.stream().noneMatch(name -> Wanted.matching(fields, name).isEmpty());
  }

  private CsvColumns start(List<String> first) {
    CsvColumns started;
    try {
      started = new CsvColumns(wanted, first, !flags.noHeader, flags.columns);
    } catch (BadRow noSuchColumn) {
      throw text.refusal(line, noSuchColumn.problem());
    }
    Choices chosen = started.schema.choices("column", flags.noHeader ? 0 : line);
    if (choices != null && !choices.areLike(chosen)) {
      throw text.refusal(
          line,
          "another file starts here, with other columns; load the files one by one, or give --key and --value names that all have");
    }
    checkQuotes(first, started.count());
    choices = chosen.after(choices);
    adviceForRepeats = started.adviceForRepeats;
    header = flags.noHeader ? new byte[0] : records.typed;
    firstLine = line;
    recordsRead = 0;
    columns = started;
    return started;
  }

  private Row toRow(List<String> fields) throws BadRow, IOException {
    if (columns == null
        || Comments.looksLikeOne(records.typed)
        || fields.size() < columns.count()) {
      refuseComment(records.typed, line);
    }
    InputText.requireText(records.typed);
    if (wanted.isRange() && fields.size() == 1) {
      throw new BadRow(
          "the row has 1 column, but a range needs a start and an end"
              + (columns == null ? "; if this is a title, " + toSkip(line) : ""));
    }
    CsvColumns known = columns == null ? start(fields) : columns;
    if (++recordsRead <= MAX_NOTES && known.isTitleAbove(fields)) {
      throw text.refusal(
          firstLine,
          "this looks like a title, since line %d has more columns; if that line is the header, %s, and if not, give --key the name of a column"
              .formatted(line, toSkip(line - 1)));
    }
    if (!fields.stream().skip(known.count()).allMatch(String::isBlank)) {
      throw new BadRow(
          "the row has %s, but the first has %d%s"
              .formatted(
                  Figures.count(fields.size(), "column"), known.count(), widthAdvice(fields)),
          flags.noHeader);
    }
    if (fields.size() == 1 && flags.columns == 0 && known.isOddAlone(fields.get(0))) {
      throw new BadRow(
          "the row has 1 column, so it may be a note or a piece of another row; if its other cells are empty, add --columns "
              + known.count());
    }
    checkQuotes(fields, known.count());
    records.hasQuotedKeys = records.hasQuotedKeys || known.hasQuotedKey(fields, typed());
    return known.toRow(
        flags.trim ? fields.stream().map(String::strip).toList() : fields, text, line);
  }

  private void refuseComment(byte[] row, long at) {
    if (flags.comments() == Comments.UNDECIDED && Comments.hasSign(row)) {
      throw text.refusal(at, Comments.advice(choices == null ? toSkipComments : "--comments"));
    }
  }

  /** In a later one of joined files, {@code --skip} would pass over all the earlier ones. */
  private String toSkip(long lines) {
    return isLaterFile ? "remove the title" : "add --skip " + lines;
  }

  private String widthAdvice(List<String> fields) {
    if (records.lastLine > line) {
      return "; if quotes are part of the data, add --no-quotes";
    }
    String more = "; if rows may have that many, add --columns " + fields.size();
    if (flags.noHeader || recordsRead > 1) {
      return flags.noHeader ? more : "";
    }
    return isLaterFile || !wanted.headerNames().isEmpty()
        ? more + "; if the delimiter is wrong, give --delimiter"
        : more
            + "; if line %d is a title, add --skip %<d; if it is data, add --no-header"
                .formatted(firstLine);
  }

  private void checkQuotes(List<String> fields, int count) {
    if (flags.noQuotes
        && fields.stream().anyMatch(field -> field.startsWith("\"") && field.endsWith("\""))) {
      text.warn(line, "with --no-quotes, the quotes around a field are stored too");
    }
    if (!flags.quotes && records.lastLine > line && records.looksLikeRows(fields, count)) {
      throw text.refusal(
          line,
          "quotes join lines %d to %d, which also look like rows; if they are one row, add --quotes; if quotes are part of the data, add --no-quotes"
              .formatted(line, records.lastLine));
    }
  }

  @Override
  byte[] takeBadRow() throws IOException {
    return records.take();
  }

  @Override
  public long skipped() {
    return skipped + records.skipped;
  }
}
