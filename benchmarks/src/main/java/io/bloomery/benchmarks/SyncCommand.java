package io.bloomery.benchmarks;

import io.bloomery.Store;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.internal.disk.local.LocalDisk;
import io.bloomery.internal.engine.Environment;
import io.bloomery.internal.engine.ToolDoor;
import io.bloomery.internal.schedule.SharedThreads;
import io.bloomery.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Shows what the log's sync in the background costs a put. */
@Command(
    name = "sync",
    description = "Times puts into new stores, with the log's background sync and without it.")
final class SyncCommand implements Runnable {
  @Option(names = "--rounds", description = "The stores of each kind, which take turns.")
  int rounds = 9;

  @Option(names = "--rows", description = "The puts into each store.")
  int count = 3_000_000;

  @Option(names = "--rate", description = "Puts a second, or 0 for as many as the store takes.")
  int rate;

  /** The nanoseconds that the puts into one store took, and how often it synced its log. */
  private record Sample(double mean, double percentile99, double percentile999, double syncs) {}

  @Override
  public void run() {
    Rows rows = new Rows(KeyShape.RANDOM, count);
    List<Sample> with = new ArrayList<>();
    List<Sample> without = new ArrayList<>();
    sample(rows, true); // Warms up.
    for (int round = 0; round < rounds; round++) {
      for (boolean syncs : List.of(round % 2 == 0, round % 2 != 0)) {
        (syncs ? with : without).add(sample(rows, syncs));
      }
    }
    print("A put's mean, ns", with, without, Sample::mean);
    print("99th percentile", with, without, Sample::percentile99);
    print("99.9th percentile", with, without, Sample::percentile999);
    System.out.println(
        "Syncs of the log: " + text(with, Sample::syncs) + " and " + text(without, Sample::syncs));
  }

  private Sample sample(Rows rows, boolean syncs) {
    return Stores.configured().inScratch(folder -> sample(folder, rows, syncs));
  }

  /** No option turns the sync off, so the store without it gets no timer at all. */
  private Sample sample(Path folder, Rows rows, boolean syncs) {
    Environment.Ticker timer = syncs ? SharedThreads::everySecond : task -> () -> {};
    Environment environment = new Environment(new LocalDisk(), timer);
    try (Store store = ToolDoor.open(Store.class, folder, Options.builder().build(), environment)) {
      long[] nanos = new long[rows.count()];
      byte[] key = new byte[Rows.KEY_BYTES];
      byte[] value = new byte[Rows.VALUE_BYTES];
      long first = System.nanoTime();
      for (int row = 0; row < nanos.length; row++) {
        rows.key(row, key);
        rows.value(row, value);
        while (rate > 0 && System.nanoTime() - first < row * 1_000_000_000L / rate) {
          Thread.onSpinWait();
        }
        long start = System.nanoTime();
        store.put(key, value);
        nanos[row] = System.nanoTime() - start;
      }
      long logSyncs = store.stats().logSyncs();
      Arrays.sort(nanos);
      return new Sample(
          Arrays.stream(nanos).average().orElseThrow(),
          (double) nanos[(int) (nanos.length * 0.99)],
          (double) nanos[(int) (nanos.length * 0.999)],
          (double) logSyncs);
    }
  }

  private static void print(
      String name, List<Sample> with, List<Sample> without, ToDoubleFunction<Sample> figure) {
    System.out.printf(
        Locale.ROOT,
        "%s: %s with, %s without, a ratio of %.2f%n",
        name,
        text(with, figure),
        text(without, figure),
        measure(with, figure).median() / measure(without, figure).median());
  }

  private static String text(List<Sample> samples, ToDoubleFunction<Sample> figure) {
    Measure measure = measure(samples, figure);
    return String.format(
        Locale.ROOT, "%,.0f (%,.0f to %,.0f)", measure.median(), measure.min(), measure.max());
  }

  private static Measure measure(List<Sample> samples, ToDoubleFunction<Sample> figure) {
    return Measure.of(samples.stream().mapToDouble(figure).toArray());
  }
}
