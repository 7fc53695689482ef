package io.bloomery.benchmarks.ycsb;

import static java.util.Comparator.comparing;

import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.yardstick.Stores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs workloads A to F for both engines, back to back for each workload. YCSB's own client runs on
 * one thread, in a new JVM for each workload, with its integrity check on. The data fits in the
 * cache.
 */
public final class Ycsb {
  /** The client counts in ints, and runs each operation count twice. */
  private static final long MAX_COUNT = 500_000_000;

  /** YCSB's recommended order, each list on a fresh load. D and E add records, so each ends one. */
  private static final List<List<Mix>> SEQUENCES =
      List.of(List.of(Mix.A, Mix.B, Mix.C, Mix.F, Mix.D), List.of(Mix.E));

  /** The throughput of one client thread in a workload, "A" to "F", after its warm-up. */
  public record Result(String workload, EngineKind engine, double operationsPerSecond) {}

  private Ycsb() {}

  /**
   * Returns twelve results, by workload and then by engine.
   *
   * @param operations how many are timed in each workload; E times a tenth as many
   * @param scratch where the stores are made, in a new directory that is removed afterwards
   * @throws IllegalStateException if an operation fails or a read returns wrong data
   */
  public static List<Result> run(
      long records, long operations, Path scratch, Consumer<String> progress) {
    if (records < 2 || operations < 1 || Math.max(records, operations) > MAX_COUNT) {
      throw new IllegalArgumentException(
          "YCSB needs at least 2 records and 1 operation, and at most " + MAX_COUNT + " of each");
    }
    List<Result> results = new ArrayList<>();
    for (List<Mix> sequence : SEQUENCES) {
      Path directory = newDirectory(scratch);
      try {
        List<ClientRunner> clients = load(directory, records, progress);
        for (Mix mix : sequence) {
          for (ClientRunner client : clients) {
            progress.accept("YCSB " + mix + ", " + client.engine());
            double rate = client.time(mix, mix.scale(operations));
            results.add(new Result(mix.name(), client.engine(), rate));
          }
        }
      } finally {
        Stores.delete(directory);
      }
    }
    return results.stream().sorted(comparing(Result::workload)).toList();
  }

  private static List<ClientRunner> load(Path directory, long records, Consumer<String> progress) {
    List<ClientRunner> clients = new ArrayList<>();
    for (EngineKind engine : List.of(EngineKind.BLOOMERY, EngineKind.ROCKSDB)) {
      progress.accept("YCSB load, " + engine);
      ClientRunner client = new ClientRunner(engine, directory.resolve(engine.name()), records);
      client.load();
      clients.add(client);
    }
    return clients;
  }

  private static Path newDirectory(Path scratch) {
    try {
      return Files.createTempDirectory(Files.createDirectories(scratch), "ycsb");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
