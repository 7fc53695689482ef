package io.bloomery.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compiles each Java example of the manual as the body of a method, and runs it with asserts on.
 */
class DocExamplesTest {
  private static final List<String> PAGES =
      List.of(
          "README.md",
          "docs/embedding.md",
          "docs/maps.md",
          "docs/transactions.md",
          "docs/live-store.md",
          "docs/filter-budget.md",
          "docs/filters.md");
  private static final Pattern EXAMPLE = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
  private static final String FRAME =
      """
      import static java.nio.charset.StandardCharsets.UTF_8;
      import io.bloomery.*;
      import io.bloomery.error.*;
      import io.bloomery.filter.*;
      import io.bloomery.map.*;
      import io.bloomery.options.*;
      import io.bloomery.stats.*;
      import java.io.*;
      import java.nio.file.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.concurrent.atomic.*;
      import java.util.function.*;
      import tools.jackson.databind.json.JsonMapper;

      public class Example {
        static byte[] bytes(String text) { return text.getBytes(UTF_8); }
        public static void run(Path folder) throws Exception { BODY }
      }
      """;

  static List<Named<String>> examples() throws IOException {
    List<Named<String>> examples = new ArrayList<>();
    for (String page : PAGES) {
      List<String> bodies =
          EXAMPLE.matcher(Files.readString(Path.of(page))).results().map(m -> m.group(1)).toList();
      assertThat(bodies).as(page).isNotEmpty();
      for (int i = 0; i < bodies.size(); i++) {
        examples.add(Named.of(page + ", example " + (i + 1), bodies.get(i)));
      }
    }
    return examples;
  }

  @ParameterizedTest
  @MethodSource("examples")
  void compilesAndRuns(String body, @TempDir Path classes, @TempDir Path folder) throws Exception {
    try (URLClassLoader loader =
        Examples.compile(classes, "Example", FRAME.replace("BODY", body))) {
      loader.setClassAssertionStatus("Example", true);
      loader.loadClass("Example").getMethod("run", Path.class).invoke(null, folder);
    }
  }
}
