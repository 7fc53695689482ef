package io.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds what separates a file's columns: the character that splits most of its first rows. */
final class Delimiters {
  /** The line with which Excel lets a file name its delimiter. */
  static final Pattern HINT = Pattern.compile("(?i)\"?sep=(.)\"?(?:[\r\n]|$)");

  private static final String CANDIDATES = ",;\t|";
  private static final int ROWS = 50;

  private final InputText text;
  private final String sample;
  private final boolean hasQuotes;
  private final boolean hasComments;

  Delimiters(InputText text, InputFlags flags) throws IOException {
    this.text = text;
    this.sample = text.lines.sample();
    this.hasQuotes = !flags.noQuotes;
    this.hasComments = flags.comments;
  }

  char ofCsv() throws IOException {
    Matcher hint = HINT.matcher(sample);
    if (hint.lookingAt()) {
      return hint.group(1).charAt(0);
    }
    List<Character> best = best(1);
    if (best.size() > 1) {
      throw refusal(
          "either of two characters could separate the columns; add %s or %s"
              .formatted(flag(best.get(0)), flag(best.get(1))));
    }
    return best.isEmpty() ? ',' : best.get(0);
  }

  /** Returns the tab, unless the file has none and seems to use something else. */
  char ofTsv() throws IOException {
    List<Character> best = sample.indexOf('\t') >= 0 ? List.of() : best(1);
    if (!best.isEmpty()) {
      throw refusal(
          "there is no tab; add %s if that separates the columns, or --delimiter tab for one column"
              .formatted(flag(best.get(0))));
    }
    return '\t';
  }

  /**
   * Keys often have a comma or a bar in them, and seldom a tab. So a tab that splits any row wins,
   * and then a comma that cuts the first row in two.
   */
  char ofRanges() throws IOException {
    if (firstRows('\t', hasQuotes).stream().anyMatch(row -> row.size() > 1)) {
      return '\t';
    }
    return firstRows(',', hasQuotes).stream().limit(1).anyMatch(row -> row.size() == 2)
        ? ','
        : ofCsv();
  }

  /** Returns whether more of the first lines are split by a comma, say, than by a tab. */
  boolean lookLikeCsv() throws IOException {
    return best(Math.max(1, rowsSplit('\t', false)) + 1).stream().anyMatch(c -> c != '\t');
  }

  /** Returns the candidates that split the most rows, and at least so many. */
  private List<Character> best(long least) throws IOException {
    List<Character> best = new ArrayList<>();
    long most = least;
    for (int i = 0; i < CANDIDATES.length(); i++) {
      long rows = rowsSplit(CANDIDATES.charAt(i), hasQuotes);
      if (rows > most) {
        best.clear();
        most = rows;
      }
      if (rows == most) {
        best.add(CANDIDATES.charAt(i));
      }
    }
    return best;
  }

  /** Returns how many rows have several fields, or 0 if most have just one. */
  private long rowsSplit(char delimiter, boolean withQuotes) throws IOException {
    List<List<String>> rows = firstRows(delimiter, withQuotes);
    long split = rows.stream().filter(row -> row.size() > 1).count();
    return 2 * split < rows.size() ? 0 : split;
  }

  List<List<String>> firstRows(char delimiter, boolean withQuotes) throws IOException {
    Lines lines = new Lines(new ByteArrayInputStream(sample.getBytes(UTF_8)));
    CsvRecords records = new CsvRecords(lines, delimiter, withQuotes, hasComments);
    List<List<String>> rows = new ArrayList<>();
    try {
      for (List<String> row; rows.size() < ROWS && (row = records.next()) != null; ) {
        rows.add(row);
      }
    } catch (BadRow e) {
      // Quotes make no sense from here on with this delimiter, so only the rows before count.
    }
    return rows;
  }

  private Refusal refusal(String problem) {
    return text.refusal(text.lines.line + 1, problem);
  }

  private static String flag(char delimiter) {
    return "--delimiter " + (delimiter == '\t' ? "tab" : "'" + delimiter + "'");
  }
}
