package io.bloomery.cli.input;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file that are not blank, with FastCSV's failures put into users' words. */
final class CsvRecords {
  private static final int MAX_RECORD_CHARS = 16 << 20;

  /** FastCSV lets the end of the file close a quote. A last line of our own shows when it did. */
  private static final String END = "\uFFFF\uFFFE";

  /** FastCSV always has a quote. Unicode promises that this character is in no text. */
  private static final char NO_QUOTE = '\uFDD0';

  private static final String QUOTE_ADVICE = "; if quotes are part of the data, add --no-quotes";

  /**
   * One record, which may take several lines.
   *
   * @param typed its text, if that is kept
   * @param startsFile whether another file was joined on here
   * @param problem why it cannot be read, if so
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Parsed(
      long line, List<String> fields, byte[] typed, boolean startsFile, @Nullable String problem) {
    long filledFields() {
      return fields.stream().filter(field -> !field.isBlank()).count();
    }
  }

  private final InputText text;
  private final char delimiter;
  private final boolean hasQuotes;
  private final List<Parsed> ahead = new ArrayList<>();
  private Iterator<CsvRecord> parser;
  private long lastLine;
  private long blankRows;

  CsvRecords(InputText text, char delimiter, boolean hasQuotes) {
    this.text = text;
    this.delimiter = delimiter;
    this.hasQuotes = hasQuotes;
    this.parser = parse(text, delimiter, hasQuotes);
  }

  static CsvReader.CsvReaderBuilder dialect(char delimiter, boolean hasQuotes) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .quoteCharacter(hasQuotes ? '"' : NO_QUOTE)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE);
  }

  private static Iterator<CsvRecord> parse(InputText text, char delimiter, boolean hasQuotes) {
    return dialect(delimiter, hasQuotes)
        .skipEmptyLines(false)
        .maxBufferSize(MAX_RECORD_CHARS)
        .build(
            CsvRecordHandler.of(limits -> limits.maxRecordSize(MAX_RECORD_CHARS)),
            text.reader("\n" + END))
        .iterator();
  }

  long blankRows() {
    return blankRows;
  }

  /** Returns the record's fields with the delimiter between them, and no quotes. */
  String joined(Parsed record) {
    return String.join(String.valueOf(delimiter), record.fields);
  }

  /** Returns whether quotes hold lines together of which most would be rows by themselves. */
  boolean swallowsRows(Parsed record, int columns) {
    if (record.fields.stream()
        .allMatch(field -> field.indexOf('\n') < 0 && field.indexOf('\r') < 0)) {
      return false;
    }
    List<String> lines = joined(record).lines().filter(line -> !line.isBlank()).toList();
    long likeRows =
        lines.stream()
            .filter(line -> line.chars().filter(c -> c == delimiter).count() == columns - 1)
            .count();
    return likeRows > 1 && likeRows > lines.size() / 2;
  }

  /** Returns whether quotes are taken as data, and yet a field stands in a pair of them. */
  boolean keepsQuotesAroundAField(Parsed record) {
    return !hasQuotes
        && record.fields.stream()
            .anyMatch(
                field -> field.length() > 1 && field.startsWith("\"") && field.endsWith("\""));
  }

  @Nullable Parsed next() {
    return ahead.isEmpty() ? read() : ahead.remove(0);
  }

  /** Returns a record that is still to come, from 0. */
  @Nullable Parsed peek(int index) {
    for (Parsed record; ahead.size() <= index && (record = read()) != null; ) {
      ahead.add(record);
    }
    return index < ahead.size() ? ahead.get(index) : null;
  }

  private @Nullable Parsed read() {
    while (true) {
      long line = text.lines().startRow();
      List<String> fields;
      try {
        if (!parser.hasNext()) {
          return null;
        }
        fields = parser.next().getFields();
      } catch (UncheckedIOException e) {
        throw text.cannotRead(requireNonNull(e.getCause()));
      } catch (CsvParseException e) {
        return broken(
            line,
            text.lines().rowBytes() >= MAX_RECORD_CHARS
                ? "the row is over the limit of 16,777,216 characters, or a quote never closes"
                : "text follows a closing quote, or the row is over the limit of 16,384 columns");
      }
      if (text.lines().line() < line) {
        return null; // Only our own last line is left.
      }
      if (fields.get(fields.size() - 1).endsWith(END)) {
        return broken(line, "a quote opens here and never closes");
      }
      if (!fields.stream().allMatch(String::isBlank)) {
        return record(
            line, fields, text.lines().row(), text.isTextFrom(line) ? null : text.notText());
      }
      blankRows++;
    }
  }

  /** Only a kept row can be cut short. Without that, nothing after it can be read. */
  private Parsed broken(long line, String problem) {
    String cause =
        text.isTextFrom(line) ? problem + (hasQuotes ? QUOTE_ADVICE : "") : text.notText();
    Parsed record = record(line, List.of(), text.cutRow(false), cause);
    parser =
        text.lines().keepsRows() ? parse(text, delimiter, hasQuotes) : Collections.emptyIterator();
    return record;
  }

  private Parsed record(long line, List<String> fields, byte[] typed, @Nullable String problem) {
    long mark = text.lines().lastMarkedLine();
    boolean startsFile = lastLine == 0 || (mark > lastLine && mark <= line);
    lastLine = line;
    return new Parsed(line, fields, typed, startsFile, problem);
  }
}
