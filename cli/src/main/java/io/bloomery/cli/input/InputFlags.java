package io.bloomery.cli.input;

import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how to read a file, and the choice of a reader for it. */
public final class InputFlags {
  enum Format {
    LINES,
    CSV,
    TSV,
    JSONL,
    JSON
  }

  private static final Pattern OBJECTS = Pattern.compile("\\s*(\\[\\s*)?\\{\\s*[\"}]");

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "lines, csv, tsv, jsonl or json. Default: by the file's name.")
  @Nullable Format format;

  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      description = {
        "The column of the keys: its name in any letter case, its number from 1, or in JSON a path such as user.email.",
        "Give it again for a key of several columns."
      })
  List<String> keys = new ArrayList<>();

  @Option(
      names = "--key-separator",
      paramLabel = "TEXT",
      description = "What goes between the parts of such a key. Default: /")
  String keySeparator = "/";

  @Option(names = "--value", paramLabel = "COLUMN", description = "The column of the values.")
  @Nullable String value;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "What separates columns, or 'tab'. Default: whichever of , ; | and tab fits.")
  @Nullable String delimiter;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The text's encoding, such as windows-1252 or UTF-16. Default: UTF-8.")
  String encoding = "UTF-8";

  @Option(names = "--skip", paramLabel = "LINES", description = "Pass over this many lines first.")
  long skip;

  @Option(names = "--no-header", description = "The first row holds data, not column names.")
  boolean noHeader;

  @Option(
      names = "--columns",
      paramLabel = "N",
      description = "Rows have up to this many columns. Default: as many as the first.")
  int columns;

  @Option(names = "--quotes", description = "Quotes may join lines, even ones that look like rows.")
  boolean quotes;

  @Option(names = "--no-quotes", description = "A quote in a CSV or TSV file is data.")
  boolean noQuotes;

  @Option(names = "--comments", description = "Pass over the lines that start with #.")
  boolean comments;

  @Option(names = "--no-comments", description = "A line that starts with # is data.")
  boolean noComments;

  @Option(names = "--trim", description = "Drop the spaces at both ends of each cell.")
  boolean trim;

  @Option(
      names = "--array",
      paramLabel = "FIELD",
      description = "In JSON, the rows are the array in this field, or at this path.")
  @Nullable String array;

  /** Opens the file, or standard input for "-", for a command that needs only keys. */
  public RowSource open(String file, Terminal terminal) {
    return open(file, terminal, UnaryOperator.identity());
  }

  /** The same, with what turns a key as the file spells it into the key that is meant. */
  public RowSource open(String file, Terminal terminal, UnaryOperator<byte[]> decodeKey) {
    return open(file, terminal.in(), terminal::note, decodeKey, false, "none");
  }

  /** Takes the flags that only {@code load} has. Each warning also goes to {@code notes}. */
  public RowSource open(
      String file,
      InputStream in,
      Consumer<String> notes,
      UnaryOperator<byte[]> decodeKey,
      boolean wholeRow,
      @Nullable String expires) {
    return open(
        file,
        in,
        notes,
        new Wanted(keys, keySeparator, value, wholeRow, expires, false, decodeKey));
  }

  /** Opens a file whose rows are ranges: a row's key is the start, and its value the end. */
  public RowSource openRanges(String file, Terminal terminal) {
    Wanted wanted =
        new Wanted(keys, keySeparator, value, false, "none", true, UnaryOperator.identity());
    return open(file, terminal.in(), terminal::note, wanted);
  }

  private RowSource open(String file, InputStream in, Consumer<String> notes, Wanted wanted) {
    require(skip >= 0, "--skip must not be negative, but is " + skip);
    require(
        columns >= 0 && columns <= CsvRecords.MAX_COLUMNS, "--columns must be from 1 to 16,384");
    require(!wanted.isWholeRow() || value == null, "give only one of --value and --whole-row");
    require(!quotes || !noQuotes, "give only one of --quotes and --no-quotes");
    require(!comments || !noComments, "give only one of --comments and --no-comments");
    InputText text = new InputText(file, in, charset(), notes);
    try {
      text.lines.skipLines(skip, comments);
      return reader(text, wanted);
    } catch (IOException | RuntimeException e) {
      text.close();
      throw e instanceof IOException unread ? text.cannotRead(unread) : (RuntimeException) e;
    }
  }

  /**
   * Checks that the keys may be in hex or have escapes. An export has neither, even if it was given
   * the same flag, and to decode its keys would change them.
   */
  public void checkSpelling(RowSource rows, boolean isSpelled) {
    require(
        !(isSpelled && rows instanceof JsonRows && keys.isEmpty()),
        "the keys of an export are exact, so leave out --escaped and --hex; if this JSON spells its keys so, name their field with --key");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ToolException(otherwise);
    }
  }

  Comments comments() {
    return comments
        ? Comments.SKIPPED
        : noComments || format == Format.LINES ? Comments.DATA : Comments.UNDECIDED;
  }

  private RowSource reader(InputText text, Wanted wanted) throws IOException {
    boolean hasColumns =
        !keys.isEmpty()
            || value != null
            || delimiter != null
            || columns > 0
            || trim
            || wanted.isWholeRow()
            || wanted.namedExpiry() != null;
    // Ranges always have columns, so their text says all that the file's name could.
    Format named = format != null || wanted.isRange() ? format : formatOf(text.name);
    Format chosen =
        named != null
            ? named
            : formatOfUnnamed(text, hasColumns || quotes || noQuotes || wanted.isRange());
    if (chosen == Format.JSONL || chosen == Format.JSON) {
      require(!trim && columns == 0, "--trim and --columns are only for CSV and TSV");
      return new JsonRows(
          text, wanted, array, named == null && !hasColumns && array == null && !wanted.isRange());
    }
    require(array == null, "--array is only for JSON; add --format json if the file is that");
    if (chosen == Format.LINES) {
      require(!hasColumns, "--format lines has no columns to choose from; use csv or tsv");
      return new LineRows(text, comments(), wanted.decodeKey());
    }
    Delimiters found = new Delimiters(text, this);
    char separator =
        delimiter != null
            ? delimiter(delimiter)
            : chosen == Format.TSV
                ? found.ofTsv()
                : wanted.isRange() ? found.ofRanges() : found.ofCsv();
    CsvRecords records = new CsvRecords(text.lines, separator, !noQuotes, comments);
    if (wanted.isRange() && !noHeader) {
      // Ranges have a header only if it names their bounds, or if a flag names one of its columns.
      Optional<BoundNames> bounds =
          found.firstRows(separator, !noQuotes).stream()
              .filter(row -> CsvColumns.filled(row) > 1)
              .findFirst()
              .flatMap(BoundNames::among);
      noHeader = bounds.isEmpty() && wanted.headerNames().isEmpty();
      return new CsvRows(text, records, bounds.map(wanted::orElse).orElse(wanted), this);
    }
    return new CsvRows(text, records, wanted, this);
  }

  private static @Nullable Format formatOf(String file) {
    String name = file.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "csv" -> Format.CSV;
      case "tsv", "tab" -> Format.TSV;
      case "jsonl", "ndjson", "json" -> Format.JSONL;
      case "xls", "xlsx", "ods" ->
          throw new ToolException(file + " is a spreadsheet; save it as CSV first");
      default -> null;
    };
  }

  /** JSON is known by its start, so that what export writes can be piped straight back in. */
  private Format formatOfUnnamed(InputText text, boolean hasColumns) throws IOException {
    String sample = text.lines.sample();
    if (array != null || OBJECTS.matcher(sample).lookingAt()) {
      return Format.JSON;
    }
    if (hasColumns) {
      return Format.CSV;
    }
    // Comments are settled first, since --format lines would take them for keys.
    boolean hasComments = comments() == Comments.UNDECIDED && sample.startsWith("# ");
    if (!hasComments && new Delimiters(text, this).lookLikeCsv()) {
      throw text.refusal(
          text.lines.line + 1,
          "this may be CSV; if it is, add --format csv%s; if each whole line is a key, add --format lines"
              .formatted(headerAdvice(sample)));
    }
    return Format.LINES;
  }

  /** Advice that leads to CSV must not lead to the loss of a first row that is data. */
  String headerAdvice(String sample) {
    Stream<String> rows = sample.replace('\t', ' ').lines().filter(line -> !line.isBlank());
    List<String> first = rows.filter(line -> noComments || !line.startsWith("#")).limit(1).toList();
    String shown = first.isEmpty() ? "the first row" : Choices.quoted(first);
    return noHeader ? "" : ", and --no-header too if " + shown + " is data";
  }

  private Charset charset() {
    try {
      return Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      throw new ToolException(
          "--encoding '" + encoding + "' is unknown; try windows-1252 or UTF-16", e);
    }
  }

  private static char delimiter(String given) {
    if (given.equalsIgnoreCase("tab") || given.equals("\\t")) {
      return '\t';
    }
    if (given.length() != 1 || "\"\r\n".contains(given)) {
      throw new ToolException(
          "--delimiter must be 'tab' or one character, and no quote or line end");
    }
    return given.charAt(0);
  }
}
