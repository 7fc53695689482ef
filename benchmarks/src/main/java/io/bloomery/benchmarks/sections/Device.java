package io.bloomery.benchmarks.sections;

import io.bloomery.benchmarks.engine.Engine;
import io.bloomery.benchmarks.engine.Filter;
import io.bloomery.benchmarks.engine.Settings;
import io.bloomery.benchmarks.report.Measure;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Client;
import io.bloomery.benchmarks.yardstick.KeyShape;
import io.bloomery.benchmarks.yardstick.Machine;
import io.bloomery.benchmarks.yardstick.Rows;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.benchmarks.yardstick.Yardstick;
import io.bloomery.options.ReadMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/**
 * Times each miss with direct I/O and no cache, so that every wasted read waits for the device. The
 * stores take turns, and each time includes reading the clock. An untimed pass comes first, and
 * fails the section if the kernel fetched fewer bytes than the counted blocks hold.
 */
final class Device {
  private static final int ROUNDS = 5;

  /** A little under a block, since the last one of a table is short. */
  private static final int LEAST_BYTES_PER_BLOCK = 3000;

  private final Plan plan;
  private final Rows rows;
  private final Map<Variant, List<Histogram>> rounds = new LinkedHashMap<>();
  private final Map<Variant, Client> clients = new LinkedHashMap<>();

  private Device(Plan plan) {
    this.plan = plan;
    this.rows = plan.rows(KeyShape.RANDOM);
  }

  static List<Table> run(Plan plan) {
    Device device = new Device(plan);
    List<Engine> engines = new ArrayList<>();
    List<Path> copies = new ArrayList<>();
    try {
      for (Variant variant : Variant.ALL) {
        Engine engine = device.open(variant, copies);
        engines.add(engine);
        device.checkAgainstKernel(variant, engine);
      }
      Counting.repeat(ROUNDS, () -> device.clients.forEach(device::timeRound));
      return List.of(device.latencies());
    } finally {
      engines.forEach(Engine::close);
      copies.forEach(Stores::delete);
    }
  }

  /** An unfiltered store is a copy of the Bloom one, opened with its filters ignored. */
  private Engine open(Variant variant, List<Path> copies) {
    boolean filtered = variant.filter() != Filter.NONE;
    Variant stored = filtered ? variant : new Variant(variant.engine(), Filter.BLOOM);
    Settings settings = stored.settings(0).with(ReadMode.DIRECT);
    Yardstick yardstick = plan.yardstick(stored, rows, settings);
    if (filtered) {
      return yardstick.open();
    }
    Path copy = plan.stores().copy(yardstick.directory());
    copies.add(copy);
    return variant.engine().open(copy, settings.ignoringFilters());
  }

  private void checkAgainstKernel(Variant variant, Engine engine) {
    Client client = new Client(engine, rows, 0);
    int misses = 2 * missesPerRound(variant);
    long before = Machine.deviceBytesRead();
    double blocks = Counting.blocksEach(engine, misses, client::miss);
    double fetched = (double) (Machine.deviceBytesRead() - before) / misses;
    if (fetched < blocks * LEAST_BYTES_PER_BLOCK) {
      throw new IllegalStateException(
          variant.label()
              + " read "
              + blocks
              + " blocks a miss, but the kernel fetched only "
              + fetched
              + " bytes: the reads do not reach a device");
    }
    clients.put(variant, client);
  }

  private void timeRound(Variant variant, Client client) {
    plan.step("timing " + variant.label());
    Histogram nanos = new Histogram(TimeUnit.MINUTES.toNanos(10), 3);
    for (int i = missesPerRound(variant); i > 0; i--) {
      long start = System.nanoTime();
      client.miss();
      nanos.recordValue(System.nanoTime() - start);
    }
    rounds.computeIfAbsent(variant, unused -> new ArrayList<>()).add(nanos);
  }

  private int missesPerRound(Variant variant) {
    int misses = variant.filter() == Filter.NONE ? 2000 : 200_000;
    return plan.quick() ? misses / 5 : misses;
  }

  private Table latencies() {
    String note =
        Plan.count(rows.count()) + " rows in five sorted runs, with direct I/O and 10 bits a key.";
    Table table =
        new Table("device", "Nanoseconds for a miss", note, "Statistic", Table.Chart.NONE)
            .withRatio(Variant.ROCKS_RIBBON.label(), Variant.RIBBON.label())
            .withRatio(Variant.ROCKS_BLOOM.label(), Variant.BLOOM.label());
    rounds.forEach(
        (variant, histograms) -> {
          table.put(
              "Mean",
              variant.label(),
              Measure.of(histograms.stream().mapToDouble(Histogram::getMean).toArray()));
          for (String percentile : List.of("99", "99.9")) {
            table.put(
                "p" + percentile,
                variant.label(),
                Measure.of(
                    histograms.stream()
                        .mapToDouble(
                            round ->
                                (double) round.getValueAtPercentile(Double.parseDouble(percentile)))
                        .toArray()));
          }
        });
    return table;
  }
}
