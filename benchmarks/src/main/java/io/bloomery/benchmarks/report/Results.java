package io.bloomery.benchmarks.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import com.google.gson.reflect.TypeToken;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder with {@code results.json}, and the page and charts that are rendered from it. */
public record Results(Path folder) {
  private static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

  /** Returns the saved sections by name. */
  public Map<String, SectionResult> read() throws IOException {
    if (Files.notExists(json())) {
      return new LinkedHashMap<>();
    }
    try {
      Map<String, SectionResult> saved =
          GSON.fromJson(Files.readString(json()), new TypeToken<Map<String, SectionResult>>() {});
      return saved == null ? new LinkedHashMap<>() : saved;
    } catch (JsonParseException e) {
      throw new IllegalArgumentException(json() + " is not a results file: " + e.getMessage(), e);
    }
  }

  /**
   * Replaces one section, and keeps those of the others that are among {@code existing}. A chart
   * whose table is gone is deleted.
   */
  public void save(String name, SectionResult result, List<String> existing) throws IOException {
    Map<String, SectionResult> sections = read();
    Set<String> staleCharts = charts(sections);
    sections.keySet().retainAll(existing);
    sections.put(name, result);
    Files.createDirectories(folder);
    Path draft =
        Files.writeString(folder.resolve("results.json.new"), GSON.toJson(sections) + "\n");
    Files.move(draft, json(), StandardCopyOption.ATOMIC_MOVE);
    staleCharts.removeAll(charts(sections));
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        if (staleCharts.contains(file.getFileName().toString())) {
          Files.delete(file);
        }
      }
    }
  }

  private static Set<String> charts(Map<String, SectionResult> sections) {
    return sections.values().stream()
        .flatMap(section -> section.tables().stream())
        .map(table -> table.id() + ".svg")
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** Writes the page and charts of these sections, in this order, and returns the page's path. */
  public Path render(List<String> order) throws IOException {
    Map<String, SectionResult> saved = read();
    Map<String, SectionResult> sections = new LinkedHashMap<>();
    order.stream().filter(saved::containsKey).forEach(name -> sections.put(name, saved.get(name)));
    if (sections.isEmpty()) {
      throw new IllegalArgumentException("there are no results in " + folder);
    }
    for (SectionResult section : sections.values()) {
      for (Table table : section.tables()) {
        if (table.chart() != Table.Chart.NONE) {
          String svg =
              table.chart() == Table.Chart.BARS ? BarChart.draw(table) : LineChart.draw(table);
          Files.writeString(folder.resolve(table.id() + ".svg"), svg);
        }
      }
    }
    return Files.writeString(folder.resolve("README.md"), Page.of(sections));
  }

  private Path json() {
    return folder.resolve("results.json");
  }
}
