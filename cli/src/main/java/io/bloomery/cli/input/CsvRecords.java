package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file that hold data, with FastCSV's failures put into users' words. */
final class CsvRecords {
  static final int MAX_COLUMNS = 16_384;
  private static final int MAX_CHARS = 16 << 20;
  private static final String TOO_LONG =
      "the row is over the limit of 16,777,216 characters or 16,384 columns";

  /** The first and last line of the current record, and its text. */
  long line;

  long lastLine;
  byte[] typed = new byte[0];

  /** How many blank records and comments were passed over. */
  long skipped;

  /** Whether {@code --no-quotes} would change the key of an earlier row. */
  boolean hasQuotedKeys;

  private final Lines lines;
  private final char delimiter;
  private final boolean hasQuotes;
  private final boolean hasComments;
  private Iterator<CsvRecord> parser;
  private boolean isBroken;

  CsvRecords(Lines lines, char delimiter, boolean hasQuotes, boolean hasComments) {
    this.lines = lines;
    this.delimiter = delimiter;
    this.hasQuotes = hasQuotes;
    this.hasComments = hasComments;
    this.lastLine = lines.line;
    this.parser = newParser();
  }

  private Iterator<CsvRecord> newParser() {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .commentStrategy(hasComments ? CommentStrategy.READ : CommentStrategy.NONE)
        .trimWhitespacesAroundQuotes(true)
        .allowUnclosedQuote(false)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .skipEmptyLines(false)
        .maxBufferSize(MAX_CHARS)
        .build(
            CsvRecordHandler.of(limits -> limits.maxFields(MAX_COLUMNS).maxRecordSize(MAX_CHARS)),
            new InputStreamReader(lines, UTF_8))
        .iterator();
  }

  /** Returns the fields of the next record, or null at the end. */
  @Nullable List<String> next() throws BadRow, IOException {
    for (; ; skipped++) {
      line = ++lastLine;
      typed = new byte[0];
      isBroken = true;
      List<String> fields = hasQuotes ? parse() : split();
      isBroken = false;
      if (fields == null
          || !(fields.stream().allMatch(String::isBlank)
              || (hasComments && Comments.hasSign(typed)))) {
        return fields;
      }
    }
  }

  private @Nullable List<String> parse() throws BadRow, IOException {
    lines.startRow(line);
    try {
      if (!parser.hasNext()) {
        return null;
      }
      List<String> fields = parser.next().getFields();
      // After a carriage return the parser looks into the next line, so count this record's own.
      if (lines.line > line) {
        lastLine += fields.stream().mapToLong(field -> (field + ".").lines().count() - 1).sum();
      }
      typed = lines.row(lastLine);
      return fields;
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    } catch (CsvParseException e) {
      String cause = TOO_LONG + ", or a quote never closes";
      if (lines.rowBytes() < MAX_CHARS) {
        typed = lines.row(lines.line);
        String orLong = typed.length < MAX_COLUMNS ? "" : ", or " + TOO_LONG;
        cause =
            lines.hasEnded
                ? "a quote opens here and never closes"
                : "text follows a closing quote" + orLong;
      }
      // UTF-16 looks like broken quotes.
      throw new BadRow(
          lines.lastLineWithNul >= line
              ? InputText.NUL
              : cause + "; if quotes are part of the data, add --no-quotes",
          hasQuotedKeys);
    }
  }

  /** With no quotes, a record is a line. FastCSV has no such mode. */
  private @Nullable List<String> split() throws BadRow, IOException {
    if (!lines.readLine(3L * MAX_CHARS)) {
      return null;
    }
    typed = lines.row(line);
    String text = new String(typed, UTF_8).lines().findFirst().orElse("");
    String[] fields = text.split(Pattern.quote("" + delimiter), MAX_COLUMNS + 1);
    if (text.length() > MAX_CHARS || fields.length > MAX_COLUMNS) {
      throw new BadRow(TOO_LONG);
    }
    return List.of(fields);
  }

  /** Returns whether the lines of this record would also do as rows of so many columns. */
  boolean looksLikeRows(List<String> fields, int columns) {
    String split = Pattern.quote("" + delimiter);
    List<String> all = new String(typed, UTF_8).lines().filter(each -> !each.isBlank()).toList();
    List<Integer> widths =
        all.stream()
            .filter(each -> each.split(split, 0).length <= columns)
            .map(each -> each.split(split, -1).length)
            .toList();
    // Two short lines are how any cell with a line break looks. A tab inside such a cell is rare.
    return widths.stream().filter(width -> width >= columns).count() > Math.max(1, all.size() / 2)
        || widths.stream().filter(width -> width > 1).count() == Math.max(3, all.size())
        || (delimiter == '\t'
            && fields.stream().anyMatch(cell -> cell.contains("\t") && cell.lines().count() > 1));
  }

  /** Returns the text of the record. Of a broken one, all but the first line is read again. */
  byte[] take() throws IOException {
    if (isBroken) {
      typed = lines.cutRow(false);
      parser = newParser();
    }
    return typed;
  }
}
