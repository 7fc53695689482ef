package io.bloomery.benchmarks;

import io.bloomery.benchmarks.ranges.EmptyRanges;
import io.bloomery.benchmarks.ranges.RangeWorkload;
import io.bloomery.benchmarks.report.Page;
import io.bloomery.benchmarks.yardstick.Stores;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs single workloads of the section on empty ranges, prints their tables, and saves nothing. */
@Command(name = "ranges", description = "Scans empty ranges, with range filters and without.")
final class RangesCommand implements Runnable {
  @Parameters(paramLabel = "KEYS", description = "The keys: random, clicks, day, week or words.")
  List<RangeWorkload> workloads = List.of(RangeWorkload.values());

  @Option(names = "--quick", description = "Use small stores and short waits.")
  boolean quick;

  @Override
  public void run() {
    Progress progress = new Progress(1);
    progress.start("ranges");
    EmptyRanges.of(quick, progress::step)
        .run(workloads, Stores.configured())
        .forEach(table -> System.out.print(Page.table(table)));
  }
}
