package io.bloomery.cli.data;

import io.bloomery.cli.text.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags about a file that only {@code load} has, since other commands read just the keys. */
final class LoadFlags {
  @Option(names = "--whole-row", description = "The value is the whole row, as a JSON object.")
  boolean wholeRow;

  @Option(
      names = "--expires",
      paramLabel = "COLUMN",
      description = "The column of the times at which rows expire, or 'none'. Default: expiresAt.")
  @Nullable String expires;

  @Option(
      names = "--rejects",
      paramLabel = "FILE",
      description = "Write the rows that cannot be read to this file, and go on.")
  @Nullable Path rejects;

  /** Refuses a file for rejected rows that would overwrite the input, or a part of the store. */
  void checkRejects(String input, Path store) {
    if (rejects == null) {
      return;
    }
    try {
      if (Files.isRegularFile(rejects)
          && isSame(rejects, Path.of(input.equals("-") ? "/dev/stdin" : input))) {
        throw new ToolException("--rejects names the file that is being loaded; name another");
      }
      Path real = Files.isRegularFile(rejects) ? rejects.toRealPath() : rejects.toAbsolutePath();
      if (isSame(real, store)
          || isSame(Objects.requireNonNullElse(real.getParent(), real), store)) {
        throw new ToolException("--rejects must name a file outside the store's folder");
      }
    } catch (IOException e) {
      throw ToolException.cannot("write " + rejects, e);
    }
  }

  private static boolean isSame(Path one, Path other) throws IOException {
    return (Files.exists(one) && Files.exists(other))
        ? Files.isSameFile(one, other)
        : one.normalize().equals(other.toAbsolutePath().normalize());
  }
}
