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

/**
 * A script that follows a release's manual keeps working. testdata/commands.txt has the commands,
 * flags and choices that a manual has shown, and the others may change.
 */
class CommandRecordTest {
  private static final Path RECORD = Path.of("testdata/commands.txt");

  @Test
  void whatAManualHasShownIsStillThere() throws IOException {
    Terminal silent =
        new Terminal(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            OutputStream.nullOutputStream(),
            false,
            false);
    Set<String> offered = new TreeSet<>();
    list(Main.wholeCommandLine(silent), offered);

    Set<String> recorded = new TreeSet<>(Files.readAllLines(RECORD));
    assertThat(recorded)
        .as("shown by a manual; a break needs its upgrade step in CHANGELOG.md")
        .isSubsetOf(offered);
    Set<String> words = wordsOfTheManual();
    List<String> shown =
        offered.stream().filter(line -> words.containsAll(List.of(line.split("[ =]+")))).toList();
    if (Boolean.getBoolean("bloomery.record")) {
      recorded.addAll(shown);
      Files.write(RECORD, recorded);
    }
    assertThat(shown)
        .as("new in the manual; to promise it, run with -Dbloomery.record=true")
        .isSubsetOf(recorded);
  }

  private static Set<String> wordsOfTheManual() throws IOException {
    Set<String> words = new TreeSet<>();
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      for (Path page : Stream.concat(Stream.of(Path.of("README.md")), docs).toList()) {
        if (page.toString().endsWith(".md")) {
          words.addAll(List.of(Files.readString(page).split("[^-\\w]+")));
        }
      }
    }
    return words;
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
