package io.bloomery.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Compiles code from the manual. */
final class Examples {
  private Examples() {}

  /** Compiles one class in {@code folder}, and returns a loader for it. */
  static URLClassLoader compile(Path folder, String name, String code) throws IOException {
    Path source = Files.writeString(folder.resolve(name + ".java"), code);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, "-proc:none", source.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();
    return new URLClassLoader(new URL[] {folder.toUri().toURL()});
  }
}
