package io.bloomery.benchmarks;

import io.bloomery.benchmarks.real.RealRows;
import io.bloomery.benchmarks.real.Source;
import io.bloomery.benchmarks.report.Page;
import io.bloomery.benchmarks.yardstick.Stores;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs single sources of the section on real rows, prints their tables, and saves nothing. */
@Command(
    name = "real",
    description = "Loads and reads text keys and JSON, with each engine's own compression.")
final class RealCommand implements Runnable {
  @Parameters(paramLabel = "ROWS", description = "The rows: orders, oui or unicode.")
  List<Source> sources = List.of(Source.ORDERS);

  @Mixin UseOptions options = new UseOptions();

  @Override
  public void run() {
    Progress progress = new Progress(1);
    progress.start("real");
    new RealRows(options.engines, options.quick, Stores.configured(), progress::step)
        .run(sources)
        .forEach(table -> System.out.print(Page.table(table)));
  }
}
