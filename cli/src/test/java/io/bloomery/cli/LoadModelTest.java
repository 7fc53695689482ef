package io.bloomery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bloomery.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random rows, written in a random dialect among comments and bad rows, load exactly. */
class LoadModelTest extends Loading {
  private static final List<String> ENDS = List.of("\n", "\r\n", "\r");
  private static final List<String> PIECES =
      List.of("a", "é", "😀", " ", "\"", ",", ";", "\t", "\n", "\r", "\r\n", "#", "x".repeat(3000));

  private Random random;

  static IntStream seeds() {
    return IntStream.range(0, 12);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachRowIsInTheStoreOrInTheRejects(int seed) throws IOException {
    random = new Random(seed);
    String delimiter = List.of(",", ";", "\t", "|").get(seed % 4);
    String header = String.join(delimiter, "id", "v", "note") + "\r\n";
    StringBuilder text = new StringBuilder(header);
    StringBuilder rejected = new StringBuilder(header);
    Map<String, String> model = new HashMap<>();
    for (int row = 0; row < 500; row++) {
      String end = pick(ENDS);
      String key = "k" + row + anyText();
      String value = anyText();
      switch (random.nextInt(10)) {
        case 0 -> text.append("# a \"note").append(delimiter).append(end);
        case 1 -> text.append(delimiter).append(end);
        case 2 -> {
          String bad =
              pick(List.of("x%s\"a\"b", "x%1$s1%1$s2%1$s3", "%s\"no\rkey\"")).formatted(delimiter);
          text.append(bad).append(end);
          rejected.append(bad).append(end);
        }
        default -> {
          model.put(key, value);
          text.append(cell(key)).append(delimiter).append(cell(value));
          text.append(random.nextBoolean() ? "" : delimiter + cell(anyText())).append(end);
        }
      }
    }
    Path rejects = temp.resolve("rejects");

    Outcome load =
        load(
            "a.csv",
            text.toString(),
            "--delimiter",
            delimiter,
            "--comments",
            "--quotes",
            "--rejects",
            rejects,
            "--json");

    assertThat(load.number("/rowsLoaded")).isEqualTo(model.size());
    assertThat(
            load.number("/rowsLoaded") + load.number("/rowsSkipped") + load.number("/rowsRejected"))
        .isEqualTo(500);
    assertThat(Files.readString(rejects)).isEqualTo(rejected.toString());
    try (Store loaded = Store.open(store)) {
      model.forEach(
          (key, value) ->
              assertThat(loaded.get(key.getBytes(UTF_8))).asString(UTF_8).isEqualTo(value));
    }
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String anyText() {
    return IntStream.range(0, random.nextInt(6))
        .mapToObj(i -> pick(PIECES))
        .collect(Collectors.joining());
  }

  private String cell(String text) {
    return text.matches("[^\",;\t\r\n]*") && random.nextBoolean()
        ? text
        : pick(List.of("", " ")) + '"' + text.replace("\"", "\"\"") + '"' + pick(List.of("", " "));
  }
}
