package io.bloomery.benchmarks;

import io.bloomery.benchmarks.engine.EngineKind;
import io.bloomery.benchmarks.report.Results;
import io.bloomery.benchmarks.sections.Plan;
import io.bloomery.benchmarks.sections.Section;
import io.bloomery.benchmarks.yardstick.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs sections one by one, and saves each as it ends, so that a later failure loses nothing. */
@Command(
    name = "all",
    description = "Runs every section, and writes JSON, a Markdown page and charts.")
final class AllCommand implements Callable<Integer> {
  private static final int MIN_ROWS = 10_000;
  private static final int MAX_ROWS = 20_000_000;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "SECTION",
      description = "The sections to run, in this order.")
  List<Section> only = List.of(Section.values());

  @Option(
      names = "--skip",
      split = ",",
      paramLabel = "SECTION",
      description = "The sections to leave out.")
  List<Section> skipped = List.of();

  @Option(names = "--quick", description = "Use small stores and short timings.")
  boolean quick;

  @Option(
      names = "--rows",
      description = "The layered yardstick's rows: 5,000,000, or 100,000 with --quick.")
  @Nullable Integer rows;

  @Option(
      names = "--scale-engine",
      split = ",",
      paramLabel = "ENGINE",
      description = "The engines of the scale section, which is the longest.")
  List<EngineKind> scaleEngines = List.of(EngineKind.values());

  @Option(names = "--out", paramLabel = "DIR", description = "The folder for the results.")
  Path out = RenderCommand.DEFAULT_FOLDER;

  @Override
  public Integer call() throws IOException {
    int count = Objects.requireNonNullElse(rows, quick ? 100_000 : 5_000_000);
    if (count < MIN_ROWS || count > MAX_ROWS) {
      throw new IllegalArgumentException(
          "--rows must be from " + MIN_ROWS + " to " + MAX_ROWS + ", but is " + count);
    }
    Results results = new Results(out);
    // A folder or file that cannot be used is better found before the first section than after it.
    Files.createDirectories(out);
    results.read();
    List<Section> sections =
        only.stream().distinct().filter(section -> !skipped.contains(section)).toList();
    Progress progress = new Progress(sections.size());
    Plan plan = new Plan(count, quick, scaleEngines, Stores.configured(), progress::step);
    List<String> failed = new ArrayList<>();
    for (Section section : sections) {
      progress.start(section.label());
      try {
        results.save(section.label(), section.run(plan), Section.labels());
        progress.step("saved in " + results.render(Section.labels()));
      } catch (RuntimeException e) {
        progress.fail(e);
        failed.add(section.label());
      }
    }
    if (!failed.isEmpty()) {
      System.err.println(
          "These sections failed, and keep any earlier result: " + String.join(", ", failed));
    }
    return failed.isEmpty() ? 0 : 1;
  }
}
