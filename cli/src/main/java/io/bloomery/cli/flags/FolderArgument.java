package io.bloomery.cli.flags;

import io.bloomery.cli.text.ToolException;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** The first argument of most commands. */
public class FolderArgument {
  @Parameters(index = "0", paramLabel = "DIR", description = "The store's folder.")
  Path path;

  public Path path() {
    return named(path);
  }

  public static Path named(Path path) {
    // Java takes the empty path for the working folder, but it is usually an unset variable.
    if (path.toString().isEmpty()) {
      throw new ToolException("DIR is empty; name the store's folder");
    }
    return path;
  }
}
