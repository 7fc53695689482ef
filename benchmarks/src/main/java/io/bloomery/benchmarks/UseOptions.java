package io.bloomery.benchmarks;

import io.bloomery.benchmarks.engine.EngineKind;
import java.util.List;
import picocli.CommandLine.Option;

/** The options of a command that runs single uses of a section. */
final class UseOptions {
  @Option(
      names = "--engine",
      split = ",",
      paramLabel = "ENGINE",
      description = "The engines to measure.")
  List<EngineKind> engines = List.of(EngineKind.values());

  @Option(names = "--quick", description = "Use small stores and short waits.")
  boolean quick;
}
