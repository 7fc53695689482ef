package io.bloomery.benchmarks;

import picocli.CommandLine.Option;

/** The options of a command that runs single uses of a section. */
final class UseOptions extends EngineOption {
  @Option(names = "--quick", description = "Use small stores and short waits.")
  boolean quick;
}
