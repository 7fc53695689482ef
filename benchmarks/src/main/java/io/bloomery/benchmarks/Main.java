package io.bloomery.benchmarks;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    description = "Measures Bloomery beside RocksDB.",
    subcommands = {
      AllCommand.class,
      RenderCommand.class,
      RealCommand.class,
      RangesCommand.class,
      EverydayCommand.class,
      WritingCommand.class,
      BlocksCommand.class,
      LoadCommand.class,
      LivedCommand.class
    },
    showDefaultValues = true,
    scope = ScopeType.INHERIT)
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(Main::refuse)
            .execute(args));
  }

  /** A bad argument gets one line. Anything else is an engine's fault, and keeps its trace. */
  private static int refuse(Exception e, CommandLine command, CommandLine.ParseResult parsed)
      throws Exception {
    if (!(e instanceof IllegalArgumentException)) {
      throw e;
    }
    command.getErr().println(e.getMessage());
    return CommandLine.ExitCode.USAGE;
  }
}
