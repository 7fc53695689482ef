package io.bloomery.benchmarks;

import io.bloomery.benchmarks.lived.Bench;
import io.bloomery.benchmarks.lived.Scale;
import io.bloomery.benchmarks.lived.Use;
import io.bloomery.benchmarks.report.Page;
import io.bloomery.benchmarks.yardstick.Stores;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs single uses of the lived section, prints their table, and saves nothing. */
@Command(
    name = "lived",
    description = "Runs uses such as a queue, at default options, and prints their figures.")
final class LivedCommand implements Runnable {
  @Parameters(paramLabel = "USE", description = "The uses to run.")
  List<Use> uses = List.of(Use.values());

  @Mixin UseOptions options = new UseOptions();

  @Override
  public void run() {
    Progress progress = new Progress(1);
    progress.start("lived");
    Bench bench =
        new Bench(
            options.engines,
            options.quick ? Scale.QUICK : Scale.FULL,
            Stores.configured(),
            progress::step);
    System.out.print(Page.table(bench.run(uses)));
  }
}
