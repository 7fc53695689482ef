package io.bloomery.cli.flags;

import io.bloomery.cli.text.Result;
import io.bloomery.cli.text.Terminal;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The flag that every reporting command takes. */
public final class JsonFlag {
  @Option(names = "--json", description = "Print the result as JSON.")
  boolean isSet;

  public boolean isSet() {
    return isSet;
  }

  /** Prints one result, in the form that the flag chose. */
  public void print(Terminal terminal, Consumer<Result> description) {
    Result.print(terminal, isSet, description);
  }
}
