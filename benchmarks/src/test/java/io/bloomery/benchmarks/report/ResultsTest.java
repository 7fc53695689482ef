package io.bloomery.benchmarks.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ResultsTest {
  private static final List<String> BOTH = List.of("a", "b");

  @TempDir Path folder;

  @Test
  void aSectionThatNoLongerExistsIsNotShownAndGoesAtTheNextSave() throws IOException {
    Results results = new Results(folder);
    results.save("a", section(777, Table.Chart.BARS), BOTH);
    results.save("b", ranOn("Big", "17", "abc"), BOTH);
    assertThat(results.render(BOTH)).content(UTF_8).contains("777");
    assertThat(results.render(List.of("b"))).content(UTF_8).doesNotContain("777");
    assertThat(folder.resolve("id.svg")).exists();

    results.save("b", ranOn("Big", "17", "abc"), List.of("b"));
    assertThat(results.read()).containsOnlyKeys("b");
    assertThat(folder.resolve("id.svg")).doesNotExist();
  }

  @Test
  void theMachineIsDescribedOnceAndASectionSaysOnlyWhatDiffers() throws IOException {
    Results results = new Results(folder);
    List<String> names = List.of("a", "b", "c");
    results.save("a", ranOn("Small", "17.0.1", "aaa"), names);
    results.save("b", ranOn("Big", "17.0.1", "bbb"), names);
    results.save("c", ranOn("Big", "17.0.1", "ccc"), names);
    assertThat(results.render(names))
        .content(UTF_8)
        .containsOnlyOnce("Big")
        .containsOnlyOnce("Java 17.0.1")
        .contains(
            "\nSmall, 2 cores. Bloomery aaa. Section `a` took 1 s.",
            "\nBloomery bbb. Section `b` took 1 s.");
  }

  @Test
  void savingASectionAgainReplacesOnlyThatSection() throws IOException {
    new Results(folder).save("a", section(1, Table.Chart.NONE), BOTH);
    new Results(folder).save("b", section(2, Table.Chart.NONE), BOTH);
    new Results(folder).save("a", section(3, Table.Chart.NONE), BOTH);
    assertThat(new Results(folder).read())
        .isEqualTo(Map.of("a", section(3, Table.Chart.NONE), "b", section(2, Table.Chart.NONE)));
  }

  @Test
  void thePageShowsMediansRangesAndLosses() throws IOException {
    Results results = new Results(folder);
    results.save("a", section(1000, Table.Chart.NONE), BOTH);
    assertThat(Files.readString(results.render(List.of("a"))))
        .contains("| a < b | 2,000 (1,500–9,000) | 1,000 | **0.5** |", "| zero | 0 |  |  |");
  }

  @ParameterizedTest
  @EnumSource(names = {"BARS", "LINES"})
  void chartsAreWellFormedDespiteZerosAndGaps(Table.Chart chart) throws Exception {
    Results results = new Results(folder);
    results.save("a", section(0.001, chart), BOTH);
    results.render(List.of("a"));
    Path svg = folder.resolve("id.svg");
    assertThat(
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(svg.toFile())
                .getDocumentElement()
                .getTextContent())
        .contains("a < b");
    assertThat(Files.readString(svg)).doesNotContain("NaN", "Infinity");
  }

  @Test
  void aDamagedFileIsNamedAndKept() throws IOException {
    Path json = Files.writeString(folder.resolve("results.json"), "{\"a\": [");
    assertThatThrownBy(() -> new Results(folder).save("b", section(1, Table.Chart.NONE), BOTH))
        .hasMessageContaining("is not a results file");
    assertThat(json).hasContent("{\"a\": [");
  }

  private static SectionResult section(double rocks, Table.Chart chart) {
    Table table = new Table("id", "Title", "Note.", "Case", chart).withRatio("RocksDB", "Bloomery");
    table.put("a < b", "Bloomery", Measure.of(9000, 1500, 2000));
    table.put("a < b", "RocksDB", Measure.of(rocks, rocks));
    table.put("zero", "Bloomery", 0);
    return new SectionResult("Section", "Machine.", false, 1, List.of(table));
  }

  private static SectionResult ranOn(String processor, String java, String commit) {
    String conditions =
        "%s, 2 cores. Java %s, Bloomery %s, RocksDB JNI 1.2.".formatted(processor, java, commit);
    return new SectionResult("Section", conditions, false, 1, List.of());
  }
}
