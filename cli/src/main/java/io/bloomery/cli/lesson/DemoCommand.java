package io.bloomery.cli.lesson;

import io.bloomery.Store;
import io.bloomery.WriteBatch;
import io.bloomery.cli.flags.CacheFlag;
import io.bloomery.cli.flags.JsonFlag;
import io.bloomery.cli.flags.KeyFlags;
import io.bloomery.cli.flags.ReadModeFlag;
import io.bloomery.cli.flags.StoreOpener;
import io.bloomery.cli.flags.TableFlags;
import io.bloomery.cli.input.InputFlags;
import io.bloomery.cli.input.Row;
import io.bloomery.cli.input.RowSource;
import io.bloomery.cli.measure.Comparison;
import io.bloomery.cli.measure.ComparisonReport;
import io.bloomery.cli.measure.Experiment;
import io.bloomery.cli.measure.Question;
import io.bloomery.cli.report.Report;
import io.bloomery.cli.scratch.ScratchFolder;
import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.Escaping;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.options.Options;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Runs the {@link Experiment} on throwaway stores: for keys that are missing, and then for empty
 * ranges.
 */
@Command(
    name = "demo",
    description = "Measure missing keys and empty ranges without and with filters.",
    footer = {"", "Example: bloomery demo testdata/words.txt --bits-per-key 16"})
public final class DemoCommand implements Callable<Integer> {
  private static final int MAX_RUNS = 50;

  /** Room for all of {@link DemoRows}, so that only a flush ends a run. */
  private static final long MEMTABLE_BYTES = 128 << 20;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "Rows, as for load; - for standard input. Default: generated rows.")
  @Nullable String file;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "The number of sorted runs, from 1 to " + MAX_RUNS + ". Default: 5.")
  int runs = 5;

  @Option(names = "--report", paramLabel = "FILE", description = "Also write an HTML report.")
  @Nullable Path reportFile;

  @Mixin TableFlags flags;
  @Mixin CacheFlag cache;
  @Mixin ReadModeFlag reads;
  @Mixin InputFlags input;
  @Mixin JsonFlag json;

  private final Terminal terminal;

  public DemoCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (runs < 1 || runs > MAX_RUNS) {
      throw new ToolException("--runs must be from 1 to " + MAX_RUNS + ", but is " + runs);
    }
    if (reportFile != null) {
      Report.checkOutput(reportFile, file);
    }
    Options options = flags.toOptions().autoCompaction(false).memtableBytes(MEMTABLE_BYTES).build();
    DemoRows rows = rows();
    try (ScratchFolder folder = new ScratchFolder()) {
      try (Store store = Store.open(folder.path(), options)) {
        load(store, rows.loaded());
        readBack(store, rows.loaded());
      }
      Iterator<Row> missing = rows.heldBack().iterator();
      Comparison comparison;
      try (Store reader = StoreOpener.openToRead(folder.path(), reads.mode())) {
        comparison =
            new Experiment(reader, cache.bytes(), Question.KEY)
                .run(() -> missing.hasNext() ? missing.next() : null);
      }
      ClickDemo clicks = new ClickDemo();
      Comparison ranges = measure(clicks, options);
      json.print(
          terminal,
          result -> {
            describe(result, rows, comparison);
            clicks.describe(result.part("emptyRanges"), ranges);
          });
      if (reportFile != null) {
        new Report(folder.path(), reads.mode(), "the demo's store", new KeyFlags())
            .write(
                reportFile,
                rows.heldBack().stream().map(Row::key).iterator(),
                "held back from the load",
                null);
        terminal.note("wrote " + reportFile);
      }
    }
    return ExitStatus.DONE;
  }

  private Comparison measure(ClickDemo clicks, Options options) {
    try (ScratchFolder folder = new ScratchFolder()) {
      try (Store store = Store.open(folder.path(), options)) {
        load(store, clicks.clicks());
      }
      try (Store reader = StoreOpener.openToRead(folder.path(), reads.mode())) {
        return clicks.measure(reader);
      }
    }
  }

  private DemoRows rows() {
    if (file == null) {
      return DemoRows.generate();
    }
    try (RowSource source = input.open(file, terminal)) {
      return DemoRows.read(source);
    }
  }

  private void load(Store store, List<Row> rows) {
    for (int run = 0; run < runs; run++) {
      WriteBatch batch = new WriteBatch();
      for (int i = run; i < rows.size(); i += runs) {
        batch.put(rows.get(i).key(), rows.get(i).value());
      }
      store.write(batch);
      store.flush();
    }
  }

  /** A filter that rejected everything would save every read, so show that these do not. */
  private static void readBack(Store store, List<Row> rows) {
    for (Row row : rows) {
      if (!Arrays.equals(store.get(row.key()), row.value())) {
        throw new ToolException("the store lost the key " + Escaping.lines(row.key()));
      }
    }
  }

  private static void describe(Result result, DemoRows rows, Comparison comparison) {
    String loaded = result.count("keysLoaded", rows.loaded().size(), "key");
    String heldBack = Figures.count(comparison.lookups(), "missing key");
    Columns setting =
        new Columns("ll")
            .row("Loaded", loaded + " " + rows.origin() + ", and read all back")
            .row("Looked up", heldBack + ", held back from the load");
    new ComparisonReport(comparison).describe(result, setting);
  }
}
