package io.bloomery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.cli.text.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A script written against a release keeps working in every later one. */
class CommandRecordTest {
  private static final Path RECORD = Path.of("testdata/commands.txt");

  @Test
  void noCommandOrFlagThatWasReleasedHasGone() throws IOException {
    Terminal silent =
        new Terminal(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            OutputStream.nullOutputStream(),
            false,
            false);
    Set<String> offered = new TreeSet<>();
    list(Main.wholeCommandLine(silent), offered);

    assertThat(Files.readAllLines(RECORD)).as("released, so it must stay").isSubsetOf(offered);
    if (Boolean.getBoolean("bloomery.record")) {
      Files.write(RECORD, offered);
    }
    assertThat(offered)
        .as("to promise what is new for good, run with -Dbloomery.record=true")
        .isSubsetOf(Files.readAllLines(RECORD));
  }

  private static void list(CommandLine command, Set<String> offered) {
    String name = command.getCommandSpec().qualifiedName();
    offered.add(name);
    for (ArgSpec argument : command.getCommandSpec().args()) {
      List<String> words =
          argument instanceof OptionSpec option
              ? List.of(option.names())
              : List.of(argument.paramLabel());
      for (String word : words) {
        String line =
            name + " " + word + (argument.isOption() && argument.arity().min() > 0 ? "=" : "");
        offered.add(line);
        if (argument.type().isEnum()) {
          Stream.of(argument.type().getEnumConstants())
              .forEach(
                  choice -> offered.add(line + " " + choice.toString().toLowerCase(Locale.ROOT)));
        }
      }
    }
    command.getSubcommands().values().forEach(subcommand -> list(subcommand, offered));
  }
}
