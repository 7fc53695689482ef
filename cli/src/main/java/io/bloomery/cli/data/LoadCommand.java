package io.bloomery.cli.data;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.StoreFlags;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.input.InputFlags;
import io.bloomery.cli.input.LoadFlags;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.error.StoreException;
import io.bloomery.options.Options;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Streams a file into a store. After a failure, the store has a known prefix of the rows. */
@Command(
    name = "load",
    description = "Load a file's rows into a store, which is created if need be.",
    footer = {
      "",
      "Example: bloomery load words testdata/words.txt",
      "         bloomery load people people.csv --key Email --value Name --ttl 7d",
      "         bloomery load stock stock.csv --key region --key sku --whole-row"
    })
public final class LoadCommand implements Callable<Integer> {
  private static final int BATCH_ROWS = 1000;
  private static final int BATCH_BYTES = 1 << 18;

  @Mixin StoreOpener folder;

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description =
          "Lines, CSV, TSV, JSON Lines or a JSON array, gzipped or not; - for standard input.")
  String file;

  @Mixin TtlFlag ttl;
  @Mixin StoreFlags flags;
  @Mixin InputFlags input;
  @Mixin LoadFlags loading;
  @Mixin JsonFlag json;

  private final Terminal terminal;
  private final WriteBatch batch = new WriteBatch();
  private long loaded;

  public LoadCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Options options = flags.toOptions().build();
    loading.checkRejects(file, folder.path());
    LoadSummary summary;
    try (RowSource rows = input.open(file, terminal, loading)) {
      summary = new LoadSummary(rows);
      // Read before the open, so that a file of the wrong kind leaves no empty store behind.
      Row first = rows.next();
      try (Store store = folder.openOrCreate(options)) {
        load(first, rows, summary, store);
      }
    }
    summary.warn();
    if (json.isSet()) {
      terminal.print(summary.toJson(loaded));
    } else {
      terminal.print(summary.sentences(loaded, folder.path(), loading.rejects()));
    }
    return ExitStatus.DONE;
  }

  private void load(@Nullable Row first, RowSource rows, LoadSummary summary, Store store) {
    try {
      try {
        for (Row row = first; row != null; row = rows.next()) {
          ttl.put(batch, row);
          summary.add(row);
          if (batch.size() == BATCH_ROWS || batch.bytes() >= BATCH_BYTES) {
            writeBatch(store);
            terminal.progress(rows.shareRead(), Figures.count(loaded, "row"));
          }
        }
      } catch (ToolException badInput) {
        finish(store);
        throw badInput;
      }
      finish(store);
    } catch (ToolException | StoreException e) {
      // A write that failed may have reached the log all the same.
      String doubt =
          batch.size() == 0 ? "" : ", and all or none of the next " + Figures.count(batch.size());
      throw new ToolException(
          e.getMessage() + " (loaded the first " + Figures.count(loaded, "row") + doubt + ")", e);
    }
  }

  private void writeBatch(Store store) {
    store.write(batch);
    loaded += batch.size();
    batch.clear();
  }

  /** The flush puts every row in a table, behind a filter and safe from a power loss. */
  private void finish(Store store) {
    writeBatch(store);
    store.flush();
  }
}
