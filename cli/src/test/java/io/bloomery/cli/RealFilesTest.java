package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bloomery.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Files from Debian's packages, loaded as by a new user who adds what each refusal advises. The
 * rows to expect come from a pattern, which shares nothing with the tool's readers.
 */
class RealFilesTest extends Loading {
  private final List<Object> command = new ArrayList<>();
  private Path file;

  private void open(String name) {
    file = Path.of("/usr/share", name);
    assumeTrue(Files.exists(file), file + " is not installed");
    command.addAll(List.of("load", store, file));
  }

  /** Expects a refusal that stores nothing and names each of these words, and then adds them. */
  private void follow(String... advice) {
    run(command.toArray()).failedWith(advice);
    assertThat(store).doesNotExist();
    command.addAll(List.of(advice));
  }

  private void holds(String keyAndValue, UnaryOperator<String> unquote) throws IOException {
    Map<String, String> expected = new HashMap<>();
    Pattern.compile(keyAndValue, Pattern.MULTILINE)
        .matcher(Files.readString(file))
        .results()
        .forEach(row -> expected.put(row.group(1), unquote.apply(row.group(2))));
    run(command.toArray()).succeeded();
    assertThat(rows().lines()).hasSize(expected.size()).hasSizeGreaterThan(20);
    try (Store loaded = Store.open(store)) {
      expected.forEach(
          (key, value) ->
              assertThat(loaded.get(key.getBytes(UTF_8))).asString(UTF_8).isEqualTo(value));
    }
  }

  @Test
  void timeZones() throws IOException {
    open("zoneinfo/zone1970.tab");
    follow("--comments", "--no-header");
    follow("--columns", "4");
    follow("--key", "3", "--value", "1");
    holds("^(?=[A-Z].*?\t.*?\t([^\t\n]+))([^\t]+)", value -> value);
  }

  @Test
  void countryCodes() throws IOException {
    open("zoneinfo/iso3166.tab");
    follow("--comments", "--no-header");
    holds("^([A-Z]{2})\t(.*)", value -> value);
  }

  @Test
  void countriesInJson() throws IOException {
    open("iso-codes/json/iso_3166-1.json");
    follow("--array", "3166-1");
    follow("--key", "alpha_2", "--value", "name");
    holds("\"alpha_2\": \"(..)\",[^}]*?\"name\": \"(.*)\"", value -> value);
  }

  @Test
  void debiansReleases() throws IOException {
    open("distro-info/debian.csv");
    follow("--key", "series", "--value", "release");
    holds("^[\\d.]*,\\w+,(\\w+),[-\\d]+,?([-\\d]*)", value -> value);
  }

  @Test
  void unicodesCharacters() throws IOException {
    open("unicode/UnicodeData.txt");
    follow("--format", "csv", "--no-header");
    holds("^(\\w+);([^;]*)", value -> value);
  }

  @Test
  void unicodesBlocks() throws IOException {
    open("unicode/Blocks.txt");
    follow("--comments");
    follow("--format", "csv", "--no-header");
    run(command.toArray()).warned("--trim");
    command.add("--trim");
    holds("^([\\w.]+); (.*)", value -> value);
  }

  @Test
  void makersOfNetworkCardsWithTheLastRowWinning() throws IOException {
    open("ieee-data/oui.csv");
    follow("--key", "Assignment", "--value", "Organization Name");
    holds(
        "^MA-L,(\\w{6}),(\"(?:[^\"]++|\"\")*+\"|[^,]*),",
        name -> name.replaceAll("(?s)^\"(.*)\"$", "$1").replace("\"\"", "\""));
  }
}
