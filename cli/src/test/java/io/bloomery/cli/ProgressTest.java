package io.bloomery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.cli.text.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgressTest {
  /** Returns standard error of a load that lasts longer than the pause between two bars. */
  private static String errorsOfSlowLoad(Path folder, boolean isTerminal) {
    InputStream rows =
        new ByteArrayInputStream("key\n".repeat(50_000).getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] bytes, int offset, int length) {
            LockSupport.parkNanos(60_000_000);
            return super.read(bytes, offset, length);
          }
        };
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    assertThat(
            Main.run(
                new Terminal(rows, out, err, false, isTerminal), "load", folder.toString(), "-"))
        .isZero();
    assertThat(out.toString(UTF_8)).startsWith("Loaded 50,000 rows");
    return err.toString(UTF_8);
  }

  @Test
  void appearsOnlyOnATerminalAndIsErased(@TempDir Path folder) {
    assertThat(errorsOfSlowLoad(folder, true)).contains(" rows").endsWith("\r\u001b[K");
    assertThat(errorsOfSlowLoad(folder, false)).isEmpty();
  }
}
