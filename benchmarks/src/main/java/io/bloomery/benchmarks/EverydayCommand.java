package io.bloomery.benchmarks;

import io.bloomery.benchmarks.engine.PeerKind;
import io.bloomery.benchmarks.everyday.Everyday;
import io.bloomery.benchmarks.everyday.Question;
import io.bloomery.benchmarks.everyday.Setting;
import io.bloomery.benchmarks.report.Page;
import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Stores;
import io.bloomery.benchmarks.yardstick.Yardstick;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Asks single questions of the everyday section in this JVM, so that a profiler sees them. */
@Command(
    name = "everyday",
    description = "Measures cases at default settings, prints them, and saves nothing.")
final class EverydayCommand implements Runnable {
  @Parameters(paramLabel = "CASE", description = "The cases to measure.")
  List<Question> questions = List.of(Question.values());

  @Option(
      names = "--engine",
      split = ",",
      paramLabel = "ENGINE",
      description = "The stores to measure.")
  List<PeerKind> kinds = List.of(PeerKind.values());

  @Option(names = "--rows", description = "The rows in a store: 4,000,000, or 80,000 with --quick.")
  @Nullable Integer rows;

  @Option(names = "--quick", description = "Use small stores and short timings.")
  boolean quick;

  @Option(
      names = "--rebuild",
      description = "Load the stores again, as after a change to how tables are written.")
  boolean rebuild;

  @Override
  public void run() {
    int count = Objects.requireNonNullElse(rows, quick ? 80_000 : 4_000_000);
    if (count < Yardstick.MIN_ROWS) {
      throw new IllegalArgumentException(
          "--rows must be at least " + Yardstick.MIN_ROWS + ", but is " + count);
    }
    Progress progress = new Progress(1);
    progress.start("everyday");
    Setting setting = Setting.of(count, quick, Stores.configured(), progress::step);
    if (rebuild) {
      Everyday.discardStores(setting, kinds);
    }
    Table table = Everyday.run(setting, kinds, questions);
    if (table.cells().isEmpty()) {
      throw new IllegalArgumentException("none of these stores has a call for these cases");
    }
    System.out.print(Page.tableWithoutChart(table));
  }
}
