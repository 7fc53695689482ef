package io.bloomery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A line past the limits is refused, and is not first read into memory. */
class EndlessLineTest {
  static List<List<String>> starts() {
    return List.of(
        List.of("lines", "key\t"),
        List.of("csv", "key,value\na,\""),
        List.of("jsonl", "{\"key\":\"a\",\"value\":\""));
  }

  @ParameterizedTest
  @MethodSource("starts")
  void isRefusedInASmallHeap(List<String> formatAndStart, @TempDir Path folder) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process load =
        new ProcessBuilder(
                java,
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "load",
                folder.toString(),
                "-",
                "--format",
                formatAndStart.get(0))
            .start();
    byte[] more = "x".repeat(1 << 20).getBytes(UTF_8);
    assertThatThrownBy(
            () -> {
              try (OutputStream input = load.getOutputStream()) {
                input.write(formatAndStart.get(1).getBytes(UTF_8));
                for (int mebibytes = 0; mebibytes < 100; mebibytes++) {
                  input.write(more);
                }
              }
            })
        .as("the tool stops reading")
        .isInstanceOf(IOException.class);
    assertThat(Outcome.errorsOf(load)).contains("line ", "over the limit");
    assertThat(load.waitFor()).isEqualTo(2);
  }
}
