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

/** Runs the cases in {@code testdata/picker}, which {@link PickerScript} describes. */
class CompactionPickerTest {
  static List<PickerScript> scripts() throws IOException {
    List<PickerScript> scripts = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("testdata/picker"))) {
      for (Path file : files.sorted().toList()) {
        for (String text : Files.readString(file).split("\\R\\R", -1)) {
          scripts.add(PickerScript.parse(text));
        }
      }
    }
    return scripts;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("scripts")
  void choosesTheMergeThatTheScriptNames(PickerScript script) {
    assertThat(script.answer().get()).as(script.title()).isEqualTo(script.expected());
  }
}
