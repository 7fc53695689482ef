package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of loads share: a store, and files to load into it. */
abstract class Loading {
  @TempDir Path temp;
  Path store;

  @BeforeEach
  void nameTheStore() {
    store = temp.resolve("store");
  }

  Outcome load(String name, String text, Object... flags) throws IOException {
    return load(name, text.getBytes(UTF_8), flags);
  }

  Outcome load(String name, byte[] bytes, Object... flags) throws IOException {
    Path file = Files.write(temp.resolve(name), bytes);
    return run(Stream.concat(Stream.of("load", store, file), Stream.of(flags)).toArray());
  }

  String rows() {
    return run("scan", store).succeeded().out();
  }

  void startAgain() {
    store = temp.resolve(store.getFileName() + "+");
  }

  static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(text.getBytes(UTF_8));
    }
    return zipped.toByteArray();
  }
}
