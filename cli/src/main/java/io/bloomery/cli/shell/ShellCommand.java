package io.bloomery.cli.shell;

import io.bloomery.cli.flags.FolderArgument;
import io.bloomery.cli.flags.KeyspaceFlags;
import io.bloomery.cli.flags.ReadModeFlag;
import io.bloomery.cli.flags.StoreFlags;
import io.bloomery.cli.scratch.ScratchFolder;
import io.bloomery.cli.text.ConsoleText;
import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Failures;
import io.bloomery.cli.text.Terminal;
import io.bloomery.cli.text.ToolException;
import io.bloomery.error.StoreException;
import io.bloomery.options.Options;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** Reads commands for one open store until the input ends. */
@Command(
    name = "shell",
    description = "Type or pipe commands to one open store, and watch it flush, merge and recover.",
    footer = {"", "Example: bloomery shell --memtable 2K"})
public final class ShellCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "The store's folder. Default: a temporary one.")
  @Nullable Path folder;

  @Mixin KeyspaceFlags keyspace;
  @Mixin StoreFlags flags;
  @Mixin ReadModeFlag reads;

  private final Terminal terminal;

  public ShellCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (folder != null) {
      return run(FolderArgument.named(folder));
    }
    try (ScratchFolder scratch = new ScratchFolder()) {
      return run(scratch.path());
    }
  }

  private int run(Path path) {
    // With no cache, each lookup shows the reads that it needs.
    Options.Builder options = flags.toOptions().readMode(reads.mode()).blockCacheBytes(0);
    try (Verbs verbs = new Verbs(path, options, keyspace, terminal)) {
      if (terminal.in() != System.in || !ConsoleText.isInteractive()) {
        return serve(new Script(terminal.in()), verbs) ? ExitStatus.DONE : ExitStatus.ERROR;
      }
      terminal.print("The store is in " + path + (folder == null ? ", until you leave." : "."));
      terminal.print("Type help for the commands. Tab completes them, and Ctrl-D leaves.");
      terminal.finish();
      try (Prompt prompt = new Prompt(verbs::wordsAfter)) {
        serve(prompt, verbs);
      }
      return ExitStatus.DONE;
    }
  }

  /** Returns whether every command worked. */
  private boolean serve(Input input, Verbs verbs) {
    boolean isClean = true;
    for (String line; !verbs.hasExited() && (line = input.nextLine()) != null; ) {
      try {
        verbs.run(Input.words(line));
      } catch (ParameterException
          | ToolException
          | StoreException
          | IllegalArgumentException mistake) {
        terminal.finish();
        terminal.note(input.place() + Failures.describe(mistake));
        isClean = false;
      }
      terminal.finish();
    }
    return isClean;
  }
}
