package io.bloomery.benchmarks.yardstick;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.error.StoreLockedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The layered yardstick: five sorted runs that hold 88%, 8.8%, 1.6%, 0.8% and 0.8% of the rows. The
 * first is compacted, and each of the others is one flushed table. A built store is kept for later
 * runs.
 */
public record Yardstick(Stores stores, EngineKind kind, Rows rows, Settings settings) {
  public static final int RUNS = 5;

  /** Enough to give each run several rows. */
  public static final int MIN_ROWS = 1000;

  /** Where each run starts, and the last ends, in thousandths of the rows. */
  private static final int[] RUN_BOUNDS = {0, 880, 968, 984, 992, 1000};

  /** The file that marks a store whose every row has been read back. */
  private static final String CHECKED = "CHECKED";

  /** Returns where the store is kept. */
  public Path directory() {
    String name = kind + "-" + rows.shape() + "-" + rows.count() + "-" + settings.layoutName();
    return stores.root().resolve(name.toLowerCase(Locale.ROOT));
  }

  /** Builds the store and checks every row, unless that has been done. */
  public void buildIfMissing() {
    if (Files.notExists(directory().resolve(CHECKED))) {
      open().close();
    }
  }

  /**
   * Opens the store with its shape checked, and its block cache warm if all rows fit in it. The
   * first open checks every row. A kept store that fails the checks, such as one whose build was
   * cut short, is built again.
   */
  public Engine open() {
    if (Files.exists(directory())) {
      try {
        return openChecked();
      } catch (StoreLockedException inUse) {
        throw inUse;
      } catch (RuntimeException unreadable) {
        System.err.println("Discarding " + directory() + ": " + unreadable.getMessage());
        Stores.delete(directory());
      }
    }
    build();
    return openChecked();
  }

  /** Writes the store, which must not exist yet. */
  public void build() {
    stores.create();
    try (Engine engine = kind.open(directory(), settings)) {
      Client client = new Client(engine, rows, 0);
      for (int run = 0; run < RUNS; run++) {
        client.put(firstRow(run), firstRow(run + 1));
        engine.flush();
        if (run == 0) {
          engine.compact();
        }
      }
      checkShape(engine);
    }
  }

  private Engine openChecked() {
    Engine engine = kind.open(directory(), settings);
    try {
      checkShape(engine);
      checkRowsOnce(engine);
      if (settings.cacheBytes() >= rows.bytes()) {
        Client client = new Client(engine, rows, 0);
        IntStream.range(0, RUNS).forEach(run -> client.warm(firstRow(run), firstRow(run + 1)));
      }
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  private void checkShape(Engine engine) {
    List<Long> expected =
        IntStream.range(0, RUNS).mapToObj(run -> firstRow(run + 1) - firstRow(run)).toList();
    List<Long> actual = engine.runEntries();
    if (!actual.equals(expected)) {
      throw new IllegalStateException(kind + " has runs of " + actual + " rows, not " + expected);
    }
  }

  private void checkRowsOnce(Engine engine) {
    Path mark = directory().resolve(CHECKED);
    if (Files.notExists(mark)) {
      CheckedScan.checkAll(engine, rows);
      try {
        Files.createFile(mark);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private long firstRow(int run) {
    return (long) rows.count() * RUN_BOUNDS[run] / RUN_BOUNDS[RUNS];
  }
}
