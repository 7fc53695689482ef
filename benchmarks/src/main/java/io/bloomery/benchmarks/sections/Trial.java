package io.bloomery.benchmarks.sections;

import com.google.gson.Gson;
import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.engine.Filter;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.yardstick.CheckedScan;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Machine;
import io.bloomery.benchmarks.yardstick.Rounds;
import io.bloomery.benchmarks.yardstick.Rows;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The program that loads one store and times it, for {@link SelfShaped}. Keys are random, and
 * filters are Bloom filters. The store is loaded once, opened several times with its files in the
 * operating system's cache, and checked by a full scan.
 */
final class Trial {
  private static final int OPENS = 5;

  private static final long CACHE_BYTES = 64 << 20;
  private static final double MIB = 1 << 20;

  record Order(EngineKind engine, int rows, Rounds rounds) {}

  private final Order order;
  private final Rows rows;
  private final Path directory;
  private final Map<String, Measure> figures = new LinkedHashMap<>();

  private Trial(Order order, Path directory) {
    this.order = order;
    this.rows = new Rows(KeyShape.RANDOM, order.rows());
    this.directory = directory;
  }

  /** Takes an order as JSON, the store's directory, and the file for the figures. */
  public static void main(String[] args) throws IOException {
    Trial trial = new Trial(new Gson().fromJson(args[0], Order.class), Path.of(args[1]));
    trial.scale();
    Files.writeString(Path.of(args[2]), new Gson().toJson(trial.figures));
  }

  private void scale() {

    try (Engine engine = open()) {
      long written = Machine.bytesWritten();
      long start = System.nanoTime();
      new Client(engine, rows, 0).load();
      note("Put, ns", (double) (System.nanoTime() - start) / rows.count());
      note("Write amplification", (double) (Machine.bytesWritten() - written) / rows.bytes());
    }
    figures.put(
        "Open and one get, ms",
        Measure.of(IntStream.range(0, OPENS).mapToDouble(this::millisToOpenAndGet).toArray()));
    try (Engine engine = open()) {
      CheckedScan.checkAll(engine, rows);
      timeLookups(new Client(engine, rows, 0));
      System.gc();
      note(
          "Live heap, MiB",
          ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / MIB);
      note("Peak resident memory, MiB", Machine.peakResidentBytes() / MIB);
    }
  }

  /** The get is timed too, so that an engine gains nothing by putting off what it needs. */
  private double millisToOpenAndGet(int turn) {
    long start = System.nanoTime();
    try (Engine engine = open()) {
      new Client(engine, rows, turn).hit();
      return (System.nanoTime() - start) / 1e6;
    }
  }

  private Engine open() {
    return order
        .engine()
        .open(directory, Settings.forPuts(Filter.BLOOM, Plan.BITS_PER_KEY, CACHE_BYTES));
  }

  private void timeLookups(Client client) {
    figures.put("Hit, ns", time(client::hit));
    figures.put("Miss, ns", time(client::miss));
  }

  private void note(String figure, double value) {
    figures.put(figure, Measure.of(value));
  }

  private Measure time(Runnable lookup) {
    return order.rounds().time(List.of(lookup)).get(0);
  }
}
