package io.bloomery.cli;

import io.bloomery.cli.admin.BackupCommand;
import io.bloomery.cli.admin.CheckpointCommand;
import io.bloomery.cli.admin.CompactCommand;
import io.bloomery.cli.admin.FlushCommand;
import io.bloomery.cli.admin.RefilterCommand;
import io.bloomery.cli.admin.RepairCommand;
import io.bloomery.cli.admin.VerifyCommand;
import io.bloomery.cli.data.DeleteCommand;
import io.bloomery.cli.data.ExportCommand;
import io.bloomery.cli.data.GetCommand;
import io.bloomery.cli.data.LoadCommand;
import io.bloomery.cli.data.PutCommand;
import io.bloomery.cli.data.ScanCommand;
import io.bloomery.cli.flags.KeyspaceFlags;
import io.bloomery.cli.inspect.ExplainCommand;
import io.bloomery.cli.inspect.InspectCommand;
import io.bloomery.cli.inspect.KeyspacesCommand;
import io.bloomery.cli.inspect.StatsCommand;
import io.bloomery.cli.lesson.DemoCommand;
import io.bloomery.cli.lesson.LessonCommand;
import io.bloomery.cli.measure.AdviseCommand;
import io.bloomery.cli.measure.CompareCommand;
import io.bloomery.cli.measure.SizeCommand;
import io.bloomery.cli.report.ReportCommand;
import io.bloomery.cli.shell.ShellCommand;
import io.bloomery.cli.text.ConsoleText;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Failures;
import io.bloomery.cli.text.StandardOutput;
import io.bloomery.cli.text.Terminal;
import io.bloomery.internal.disk.local.OpenFiles;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point: chooses a command, and turns every failure into one line and status 2. */
@Command(
    name = "bloomery",
    description = "An LSM key-value store that shows the disk reads its Bloom filters save.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "Start with: bloomery demo",
      "Exit status: 0 done or found, 1 not found, 2 any error."
    })
public final class Main {

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  @Option(
      names = "--stack-trace",
      scope = ScopeType.INHERIT,
      description = "After an error, show where in the code it arose.")
  boolean stackTrace;

  private Main() {}

  /** Runs one command and exits with its status. */
  public static void main(String[] args) {
    OpenFiles.allowThreeQuarters();
    // Java cannot tell whether standard error is a terminal, so the launcher says.
    boolean showsProgress = Boolean.getBoolean("bloomery.progress");
    System.exit(
        run(
            new Terminal(
                System.in,
                new Terminal.Output(new StandardOutput(), ConsoleText.encodingOf("stdout")),
                new Terminal.Output(System.err, ConsoleText.encodingOf("stderr")),
                CommandLine.Help.Ansi.AUTO.enabled(),
                showsProgress),
            args));
  }

  static int run(Terminal terminal, String... decoded) {
    Main main = new Main();
    try {
      String[] args = TypedArguments.from(decoded);
      try {
        return execute(main.commandLine(terminal, args.length == 0 ? "" : args[0]), args);
      } finally {
        terminal.finish();
      }
    } catch (RuntimeException | Error e) {
      // Left to the JVM, these would end with status 1, which means "not found".
      Throwable failure =
          e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e;
      if (failure instanceof Terminal.ClosedPipeException) {
        return ExitStatus.DONE;
      }
      terminal.note(Failures.describe(failure));
      if (main.stackTrace) {
        terminal.noteStackTrace(failure);
      }
      return ExitStatus.ERROR;
    }
  }

  private static Map<String, Supplier<Object>> commands(Terminal terminal) {
    Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
    commands.put("demo", () -> new DemoCommand(terminal));
    commands.put("load", () -> new LoadCommand(terminal));
    commands.put("get", () -> new GetCommand(terminal));
    commands.put("put", () -> new PutCommand());
    commands.put("delete", () -> new DeleteCommand());
    commands.put("scan", () -> new ScanCommand(terminal));
    commands.put("export", () -> new ExportCommand(terminal));
    commands.put("keyspaces", () -> new KeyspacesCommand(terminal));
    commands.put("shell", () -> new ShellCommand(terminal));
    commands.put("compare", () -> new CompareCommand(terminal));
    commands.put("explain", () -> new ExplainCommand(terminal));
    commands.put("stats", () -> new StatsCommand(terminal));
    commands.put("inspect", () -> new InspectCommand(terminal));
    commands.put("advise", () -> new AdviseCommand(terminal));
    commands.put("report", () -> new ReportCommand(terminal));
    commands.put("verify", () -> new VerifyCommand(terminal));
    commands.put("repair", () -> new RepairCommand(terminal));
    commands.put("backup", () -> new BackupCommand(terminal));
    commands.put("checkpoint", () -> new CheckpointCommand(terminal));
    commands.put("flush", () -> new FlushCommand(terminal));
    commands.put("compact", () -> new CompactCommand(terminal));
    commands.put("refilter", () -> new RefilterCommand(terminal));
    commands.put("size", () -> new SizeCommand(terminal));
    commands.put("lesson", () -> new LessonCommand(terminal));
    commands.put(
        "completion", () -> new CompletionCommand(terminal, () -> wholeCommandLine(terminal)));
    return commands;
  }

  static CommandLine wholeCommandLine(Terminal terminal) {
    return new Main().commandLine(terminal, "");
  }

  /** Reading a command's annotations takes time, so only the one that is called is added. */
  private CommandLine commandLine(Terminal terminal, String called) {
    CommandLine line = new CommandLine(this);
    Map<String, Supplier<Object>> commands = commands(terminal);
    if (commands.containsKey(called)) {
      commands.keySet().retainAll(Set.of(called));
    }
    commands.values().forEach(command -> line.addSubcommand(command.get()));
    line.setColorScheme(CommandLine.Help.defaultColorScheme(terminal.ansi()))
        // "@alice" is a key and not a file of arguments, and "-hot" is no request for help.
        .setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOut(terminal.rawWriter());
    String version = Main.class.getPackage().getImplementationVersion();
    line.getCommandSpec().version("bloomery " + (version == null ? "(unpackaged)" : version));
    return line;
  }

  private static int execute(CommandLine line, String[] args) {
    ParseResult parsed = line.parseArgs(args.length == 0 ? new String[] {"--help"} : args);
    if (parsed.hasSubcommand()) {
      KeyspaceFlags.resolve(parsed.subcommand().commandSpec(), new KeyspaceFlags());
    }
    return line.getExecutionStrategy().execute(parsed);
  }
}
