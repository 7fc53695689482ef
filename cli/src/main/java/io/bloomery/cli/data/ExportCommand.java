package io.bloomery.cli.data;

import io.bloomery.Store;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.RowFlags;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.options.KeyRange;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints rows in the form that {@code load} reads back exactly, or for a spreadsheet. */
@Command(
    name = "export",
    description = "Print the rows as JSON Lines, which load reads back exactly, or as CSV.",
    footer = {"", "Example: bloomery export words | gzip > words.jsonl.gz"})
public final class ExportCommand implements Callable<Integer> {
  enum Format {
    JSONL,
    CSV
  }

  @Mixin StoreOpener folder;
  @Mixin RangeFlags range;

  @Option(names = "--format", paramLabel = "FORMAT", description = "jsonl or csv. Default: jsonl.")
  Format format = Format.JSONL;

  @Mixin RowFlags keys;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  public ExportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (format == Format.CSV && json.isSet()) {
      throw new ToolException("give only one of --format csv and --json");
    }
    KeyRange chosen = range.toRange(keys);
    try (Store store = folder.openToRead()) {
      if (format == Format.CSV) {
        try (CsvExport csv = new CsvExport(terminal, keys)) {
          range.forEachRow(store, chosen, csv::print);
        }
      } else {
        range.forEachRow(
            store,
            chosen,
            row -> Result.print(terminal, true, result -> ScanCommand.describe(result, row, keys)));
      }
    }
    return ExitStatus.DONE;
  }
}
