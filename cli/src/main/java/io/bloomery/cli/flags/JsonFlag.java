package io.bloomery.cli.flags;

import picocli.CommandLine.Option;

/** The flag that every reporting command takes. */
public final class JsonFlag {
  @Option(names = "--json", description = "Print the result as JSON.")
  boolean isSet;

  public boolean isSet() {
    return isSet;
  }
}
