package io.bloomery.cli.data;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.flags.StoreFlags;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.input.InputFlags;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.error.StoreException;
import io.bloomery.internal.base.Uninterruptibly;
import io.bloomery.options.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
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
  private static final int FEW_RUNS = 4;
  private static final long NANOS_BETWEEN_LOOKS = 20_000_000;
  private static final int BATCH_ROWS = 1000;
  private static final int BATCH_BYTES = 1 << 18;

  @Mixin StoreOpener folder;

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description =
          "Lines, CSV, TSV, JSON Lines or a JSON array, gzipped or not; - for standard input.")
  String file;

  @Mixin KeyFlags keys;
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
    try (RowSource source = open(terminal::note);
        Rejects rejects =
            loading.rejects == null ? null : new Rejects(loading.rejects, Path.of(file), source)) {
      input.checkSpelling(source, keys.hasSpelledKeys());
      source.sendBadRowsTo(rejects);
      LoadSummary summary = new LoadSummary(source);
      try (CheckedRows rows = new CheckedRows(source, terminal, summary::add)) {
        rows.readAhead();
        if (canBeReadTwice()) {
          rows.rehearse(() -> open(unheard -> {}), rejects != null);
        }
        if (rejects != null) {
          rejects.open();
        }
        try (Store store = folder.openOrCreate(options)) {
          load(rows, source, store);
        }
      }
      summary.warn();
      long rejected = rejects == null ? 0 : rejects.finish();
      json.print(
          terminal,
          result -> summary.describe(result, loaded, folder.path(), rejected, loading.rejects));
    }
    return ExitStatus.DONE;
  }

  private RowSource open(Consumer<String> notes) {
    return input.open(
        file, terminal.in(), notes, keys::decodeKey, loading.wholeRow, loading.expires);
  }

  /** On macOS, two opens of a file in /dev/fd share one position. */
  private boolean canBeReadTwice() {
    try {
      Path path = Path.of(file);
      return !file.equals("-")
          && Files.isRegularFile(path)
          && !path.toRealPath().startsWith("/dev/fd");
    } catch (IOException gone) {
      return false;
    }
  }

  private void load(CheckedRows rows, RowSource source, Store store) {
    try {
      try {
        for (Row row; (row = rows.next()) != null; ) {
          ttl.put(batch, new Row(keys.stored(row.key()), row.value(), row.expiresAt()));
          if (batch.size() == BATCH_ROWS || batch.bytes() >= BATCH_BYTES) {
            writeBatch(store);
            terminal.progress(source.shareRead(), Figures.count(loaded, "row"));
          }
        }
      } catch (ToolException badInput) {
        finish(store);
        throw badInput;
      }
      finish(store);
      awaitMerges(store);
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

  /** A close merges only so much, and the commands that read merge nothing. */
  private static void awaitMerges(Store store) {
    while (store.stats().sortedRuns() > FEW_RUNS && store.stats().backgroundWorkPending()) {
      Uninterruptibly.sleep(NANOS_BETWEEN_LOOKS);
    }
  }
}
