package io.bloomery.cli.shell;

import io.bloomery.cli.text.ToolException;
import java.io.IOException;
import java.util.Collection;
import java.util.function.Function;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Commands that somebody types, with editing, history and completion. The history is kept in memory
 * only, since it holds the user's data.
 */
final class Prompt implements Input, AutoCloseable {
  private final LineReader reader;

  /**
   * {@code choices} gives the words that may follow a command, or for the empty one the commands.
   */
  Prompt(Function<String, Collection<String>> choices) {
    try {
      reader =
          LineReaderBuilder.builder()
              // JLine would ask the terminal about these two, and drop what was typed meanwhile.
              .terminal(
                  TerminalBuilder.builder().system(true).dumb(true).graphemeCluster(false).build())
              .option(LineReader.Option.KITTY_KEYBOARD, false)
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .option(LineReader.Option.INSERT_TAB, false)
              .completer(
                  (unused, line, candidates) ->
                      choices
                          .apply(line.wordIndex() == 0 ? "" : line.words().get(0))
                          .forEach(word -> candidates.add(new Candidate(word))))
              .build();
    } catch (IOException e) {
      throw ToolException.cannot("use the terminal", e);
    }
  }

  @Override
  public @Nullable String nextLine() {
    try {
      return reader.readLine("bloomery> ");
    } catch (UserInterruptException controlC) {
      return "";
    } catch (EndOfFileException controlD) {
      return null;
    }
  }

  @Override
  public String place() {
    return "";
  }

  @Override
  public void close() {
    try {
      reader.getTerminal().close();
    } catch (IOException e) {
      throw ToolException.cannot("reset the terminal", e);
    }
  }
}
