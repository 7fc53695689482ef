package io.bloomery.cli;

import static io.bloomery.cli.Outcome.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InspectFormatsTest {
  private static final Path FIRST_STORE = Path.of("testdata/v1/ribbon");

  @TempDir Path store;

  /** Returns the JSON pointer of each part, by the part's name. */
  private static Map<String, String> partsOf(Outcome layout) {
    Map<String, String> parts = new LinkedHashMap<>();
    for (int i = 0; !parts.containsKey("footer"); i++) {
      parts.put(layout.json("/parts/" + i + "/part"), "/parts/" + i);
    }
    return parts;
  }

  private static Outcome checkedLayoutOf(Path table) throws IOException {
    Outcome layout = run("inspect", table, "--limit", 10_000, "--json").succeeded();
    Map<String, String> parts = partsOf(layout);
    String footer = parts.get("footer");
    double end = 0;
    for (int i = 0; end < Files.size(table); i++) {
      assertThat(layout.number("/parts/" + i + "/offset")).isEqualTo(end);
      end += layout.number("/parts/" + i + "/size");
    }
    assertThat(end).isEqualTo((double) Files.size(table));
    assertThat(layout.json(footer + "/indexOffset"))
        .isEqualTo(layout.json(parts.get("index") + "/offset"));
    assertThat(layout.json(footer + "/filterOffset"))
        .isEqualTo(layout.json(parts.get("filter block") + "/offset"));
    assertThat(layout.json(footer + "/propertiesOffset"))
        .isEqualTo(layout.json(parts.get("properties") + "/offset"));
    assertThat(layout.number(footer + "/columnsOffset"))
        .isGreaterThan(layout.number(footer + "/filterOffset"))
        .isLessThanOrEqualTo(layout.number(footer + "/propertiesOffset"));
    return layout;
  }

  @Test
  void filesOfFormatOneAreShownAsSuch() throws IOException {
    Outcome table = checkedLayoutOf(TestStores.files(FIRST_STORE, ".sst").get(0));
    Outcome manifest = run("inspect", FIRST_STORE.resolve("MANIFEST"), "--json").succeeded();

    assertThat(partsOf(table).keySet())
        .containsExactly("data block", "index", "filter block", "properties", "footer");
    for (Outcome file : List.of(table, manifest)) {
      assertThat(file.json("/version")).isEqualTo("1");
      assertThat(file.out()).contains("prefixLength").doesNotContain("identity");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--bits-per-key", "--ribbon"})
  void aNewTableHasTheIdentityAndRuleThatTheManifestLists(String filter) throws IOException {
    String rows = IntStream.range(0, 2000).mapToObj(i -> i + ":x\n").collect(Collectors.joining());
    Outcome.runWithInput(
            rows, "load", store, "-", filter, 9, "--prefix-delimiter", ":", "--prefix-depth", 1)
        .succeeded();
    Path file = TestStores.files(store, ".sst").get(0);

    Outcome table = checkedLayoutOf(file);
    Outcome manifest = run("inspect", store.resolve("MANIFEST"), "--json").succeeded();

    Map<String, String> parts = partsOf(table);
    assertThat(parts.keySet())
        .containsExactly(
            "data block", "index", "filter block", "properties", "directory", "footer");
    assertThat(List.of(table.json("/version"), manifest.json("/version")))
        .containsExactly("3", "3");
    assertThat(table.json(parts.get("footer") + "/identity"))
        .matches("[0-9a-f]{16}")
        .isEqualTo(manifest.json("/parts/2/identity"));
    assertThat(table.json(parts.get("filter block") + "/prefixDelimiter")).isEqualTo(":");
    assertThat(table.json(parts.get("filter block") + "/hashCount")).isEqualTo("4000");
    assertThat(manifest.json("/parts/0/prefixDepth")).isEqualTo("1");
    assertThat(run("inspect", file).out())
        .contains("directory offset")
        .doesNotContain("index offset");
  }

  @Test
  void aDictionaryIsShownAndPackedValuesAreListedUnpacked() throws IOException {
    String rows =
        IntStream.range(1000, 3000)
            .mapToObj(i -> i + "\tthe quick brown fox jumps over " + i + " lazy dogs\n")
            .collect(Collectors.joining());
    Outcome.runWithInput(rows, "load", store, "-").succeeded();
    Path file = TestStores.files(store, ".sst").get(0);

    assertThat(partsOf(checkedLayoutOf(file)).keySet()).startsWith("dictionary", "data block");
    assertThat(run("inspect", file, "--entries").succeeded().out())
        .contains("'1000' = 'the quick brown fox jumps over 1000 lazy dogs'");
  }
}
