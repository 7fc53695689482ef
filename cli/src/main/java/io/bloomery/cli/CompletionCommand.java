package io.bloomery.cli;

import io.bloomery.cli.text.ExitStatus;
import io.bloomery.cli.text.Terminal;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Prints picocli's completion script for all the commands. */
@Command(
    name = "completion",
    description = "Print a script that completes commands and flags in Bash and Zsh.",
    footer = {"", "Example: source <(bloomery completion)"})
final class CompletionCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final Supplier<CommandLine> tool;

  CompletionCommand(Terminal terminal, Supplier<CommandLine> tool) {
    this.terminal = terminal;
    this.tool = tool;
  }

  @Override
  public Integer call() {
    // Picocli offers an enum's constants in capitals, and people type them in lower case.
    Matcher constants =
        Pattern.compile("(?<=[( ])\"[A-Z][A-Z0-9]+\"(?=[ )])")
            .matcher(AutoComplete.bash("bloomery", tool.get()));
    terminal
        .rawWriter()
        .print(constants.replaceAll(constant -> constant.group().toLowerCase(Locale.ROOT)));
    return ExitStatus.DONE;
  }
}
