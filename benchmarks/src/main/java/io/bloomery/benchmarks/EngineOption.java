package io.bloomery.benchmarks;

import io.bloomery.benchmarks.engine.EngineKind;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that chooses between Bloomery and RocksDB. */
class EngineOption {
  @Option(
      names = "--engine",
      split = ",",
      paramLabel = "ENGINE",
      description = "The engines to measure.")
  List<EngineKind> engines = List.of(EngineKind.values());
}
