package io.bloomery.cli.scratch;

import io.bloomery.cli.text.ToolException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** A temporary folder of plain files that is deleted on close, or when the user presses Ctrl-C. */
public final class ScratchFolder implements AutoCloseable {
  private static final int ATTEMPTS = 10;

  private final Path path;
  private final Thread onExit = new Thread(this::delete);

  public ScratchFolder() {
    try {
      path = Files.createTempDirectory("bloomery-");
    } catch (IOException e) {
      throw ToolException.cannot("create a folder in " + System.getProperty("java.io.tmpdir"), e);
    }
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  public Path path() {
    return path;
  }

  @Override
  public void close() {
    if (!delete()) {
      throw new ToolException("cannot delete " + path);
    }
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException alreadyExiting) {
      // The hook has run, or will find nothing to do.
    }
  }

  /** Tries again because, during an exit, the store may still be adding files. */
  private boolean delete() {
    File folder = path.toFile();
    for (int attempt = 0; attempt < ATTEMPTS && folder.exists(); attempt++) {
      for (File file : Objects.requireNonNullElse(folder.listFiles(), new File[0])) {
        file.delete();
      }
      folder.delete();
    }
    return !folder.exists();
  }
}
