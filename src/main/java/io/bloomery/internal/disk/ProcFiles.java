package io.bloomery.internal.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Reads what Linux says of its processes under {@code /proc}. */
public final class ProcFiles {
  private ProcFiles() {}

  /**
   * Returns a file's text, or nothing if the system has no such file or hides it.
   *
   * @throws IOException if it is there and cannot be read now, as when no descriptor is free
   */
  public static Optional<String> read(String name) throws IOException {
    File file = new File("/proc", name);
    try (InputStream in = new FileInputStream(file)) {
      return Optional.of(new String(in.readAllBytes(), ISO_8859_1));
    } catch (IOException e) {
      if (file.canRead()) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
