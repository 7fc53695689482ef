package io.bloomery.cli.flags;

import io.bloomery.options.ReadMode;
import picocli.CommandLine.Option;

/** The flag of the commands that open a store. */
public final class ReadModeFlag {
  @Option(
      names = "--read-mode",
      paramLabel = "MODE",
      description = "How tables are read: positional (the default), direct or mapped.")
  ReadMode mode = ReadMode.POSITIONAL;

  public ReadMode mode() {
    return mode;
  }
}
