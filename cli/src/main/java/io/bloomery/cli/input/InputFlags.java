package io.bloomery.cli.input;

import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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

  @Option(names = "--no-quotes", description = "A quote in a CSV or TSV file is data.")
  boolean noQuotes;

  /** Opens the file, or standard input for "-". Either may be gzipped. */
  public RowSource open(String file, Terminal terminal) {
    return open(file, terminal, new LoadFlags(), false);
  }

  public RowSource open(String file, Terminal terminal, LoadFlags load) {
    return open(file, terminal, load, true);
  }

  private RowSource open(String file, Terminal terminal, LoadFlags load, boolean isLoad) {
    if (skip < 0) {
      throw new ToolException("--skip must not be negative, but is " + skip);
    }
    if (load.wholeRow && value != null) {
      throw new ToolException("give only one of --value and --whole-row");
    }
    Wanted wanted = new Wanted(keys, keySeparator, value, load.wholeRow, load.expires);
    InputText text = new InputText(file, terminal, charset(), skip);
    try {
      text.lines().keepRows(load.rejects != null);
      RowSource rows = reader(text, wanted);
      if (isLoad) {
        rows.sendRejectsTo(load.rejects);
      }
      return rows;
    } catch (RuntimeException e) {
      text.close();
      throw e;
    }
  }

  private RowSource reader(InputText text, Wanted wanted) {
    boolean hasColumns =
        !keys.isEmpty()
            || value != null
            || delimiter != null
            || wanted.isWholeRow()
            || wanted.namedExpiry() != null;
    Format chosen = format != null ? format : formatOf(text, hasColumns || noQuotes);
    if (chosen == Format.LINES && hasColumns) {
      throw new ToolException("--format lines has no columns to choose from; use csv or tsv");
    }
    return switch (chosen) {
      case LINES -> new LineRows(text);
      case CSV, TSV -> {
        char separator =
            delimiter != null
                ? delimiter(delimiter)
                : chosen == Format.CSV
                    ? Delimiters.find(text, !noQuotes)
                    : Delimiters.tab(text, !noQuotes);
        yield new CsvRows(text, new CsvRecords(text, separator, !noQuotes), wanted, !noHeader);
      }
      case JSONL, JSON -> new JsonRows(text, wanted);
    };
  }

  private static Format formatOf(InputText text, boolean hasColumns) {
    String name = text.name().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "csv" -> Format.CSV;
      case "tsv", "tab" -> Format.TSV;
      case "jsonl", "ndjson", "json" -> Format.JSONL;
      case "xls", "xlsx", "ods" ->
          throw new ToolException(text.name() + " is a spreadsheet; save it as CSV first");
      default -> formatOfUnnamed(text, hasColumns);
    };
  }

  /** What export writes is known by its start, so that it can be piped straight back in. */
  private static Format formatOfUnnamed(InputText text, boolean hasColumns) {
    String sample = text.sample();
    boolean isJson = JsonRows.looksLikeObjects(sample);
    if (isJson && (hasColumns || JsonRows.hasKeyField(sample))) {
      return Format.JSONL;
    }
    if (hasColumns) {
      return Format.CSV;
    }
    if (isJson || Delimiters.looksLikeCsv(sample)) {
      String advice =
          isJson
              ? "JSON: name the keys' field with --key"
              : "CSV: give --format csv, with --no-header if the first line is data";
      text.warn(
          text.firstLine(),
          "each whole line is taken as a key, as with --format lines, but this looks like "
              + advice);
    }
    return Format.LINES;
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
