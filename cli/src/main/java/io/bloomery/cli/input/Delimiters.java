package io.bloomery.cli.input;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds what separates a file's columns: the character that splits most of its first rows alike.
 */
final class Delimiters {
  /** The line with which Excel lets a file name its delimiter. */
  static final Pattern HINT = Pattern.compile("(?i)\"?sep=(.)\"?(?:[\r\n]|$)");

  private static final String CANDIDATES = ",;\t|";
  private static final int ROWS = 50;

  private Delimiters() {}

  static char find(InputText text, boolean hasQuotes) {
    String sample = text.sample();
    Matcher hint = HINT.matcher(sample);
    if (hint.lookingAt()) {
      return hint.group(1).charAt(0);
    }
    long[] scores =
        CANDIDATES.chars().mapToLong(c -> rowsSplitAlike(sample, (char) c, hasQuotes)).toArray();
    long best = Arrays.stream(scores).max().orElseThrow();
    List<Character> winners =
        IntStream.range(0, scores.length)
            .filter(i -> scores[i] == best)
            .mapToObj(CANDIDATES::charAt)
            .toList();
    if (best > 0 && winners.size() > 1) {
      throw text.badLine(
          text.firstLine(),
          "both %s and %s could separate the columns; choose with --delimiter"
              .formatted(name(winners.get(0)), name(winners.get(1))));
    }
    return winners.get(0);
  }

  /** Returns the tab, unless the file has none and seems to use something else. */
  static char tab(InputText text, boolean hasQuotes) {
    String sample = text.sample();
    if (sample.indexOf('\t') >= 0) {
      return '\t';
    }
    for (int i = 0; i < CANDIDATES.length(); i++) {
      char other = CANDIDATES.charAt(i);
      if (rowsSplitAlike(sample, other, hasQuotes) > 0) {
        throw text.badLine(
            text.firstLine(),
            "there is no tab, but "
                + name(other)
                + " could separate the columns; choose with --delimiter");
      }
    }
    return '\t';
  }

  /** Returns whether more of the first lines are split alike by a comma, say, than by a tab. */
  static boolean looksLikeCsv(String sample) {
    long byTab = Math.max(1, rowsSplitAlike(sample, '\t', false));
    return CANDIDATES
        .chars()
        .anyMatch(c -> c != '\t' && rowsSplitAlike(sample, (char) c, true) > byTab);
  }

  /** Returns how many rows have the usual number of fields, or 0 if most rows have just one. */
  private static long rowsSplitAlike(String sample, char delimiter, boolean hasQuotes) {
    Map<Integer, Long> rowsByFields = new HashMap<>();
    try (Stream<CsvRecord> rows =
        CsvRecords.dialect(delimiter, hasQuotes).ofCsvRecord(sample).stream()) {
      rows.limit(ROWS).forEach(row -> rowsByFields.merge(row.getFieldCount(), 1L, Long::sum));
    } catch (CsvParseException e) {
      // Quotes make no sense from here on with this delimiter, so only the rows before count.
    }
    long unsplit = Objects.requireNonNullElse(rowsByFields.remove(1), 0L);
    long split = rowsByFields.values().stream().mapToLong(rows -> rows).sum();
    return split < unsplit
        ? 0
        : rowsByFields.values().stream().mapToLong(rows -> rows).max().orElse(0);
  }

  private static String name(char delimiter) {
    return delimiter == '\t' ? "tab" : "'" + delimiter + "'";
  }
}
