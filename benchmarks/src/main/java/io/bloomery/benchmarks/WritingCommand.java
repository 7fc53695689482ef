package io.bloomery.benchmarks;

import io.bloomery.benchmarks.report.Page;
import io.bloomery.benchmarks.writing.Use;
import io.bloomery.benchmarks.writing.Writing;
import io.bloomery.benchmarks.yardstick.Stores;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs single uses of the writing section, prints their tables, and saves nothing. */
@Command(
    name = "writing",
    description = "Times loads and updates at default options, and counts the bytes written.")
final class WritingCommand implements Runnable {
  @Parameters(paramLabel = "USE", description = "The uses to run.")
  List<Use> uses = List.of(Use.values());

  @Mixin UseOptions options = new UseOptions();

  @Option(names = "--rounds", description = "How often each engine runs each use.")
  int rounds = Writing.ROUNDS;

  @Override
  public void run() {
    if (rounds < 1) {
      throw new IllegalArgumentException("--rounds must be at least 1, but is " + rounds);
    }
    Progress progress = new Progress(1);
    progress.start("writing");
    int divisor = options.quick ? Writing.QUICK_DIVISOR : 1;
    new Writing(options.engines, divisor, rounds, Stores.configured(), progress::step)
        .run(uses)
        .forEach(table -> System.out.print(Page.table(table)));
  }
}
