package io.bloomery.internal.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the cases in {@code testdata/planner}, which {@link PlannerScript} describes. */
class PlannerTest {
  private static final long DEFAULT_BYTES = 16 << 20;

  static List<PlannerScript> scripts() throws IOException {
    List<PlannerScript> scripts = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("testdata/planner"))) {
      for (Path file : files.sorted().toList()) {
        for (String text : Files.readString(file).split("\\R\\R", -1)) {
          scripts.add(PlannerScript.parse(text));
        }
      }
    }
    return scripts;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("scripts")
  void choosesTheMergeThatTheScriptNames(PlannerScript script) {
    assertThat(script.question().apply(new Planner(DEFAULT_BYTES, DEFAULT_BYTES)))
        .as(script.title())
        .isEqualTo(script.expected());
  }
}
