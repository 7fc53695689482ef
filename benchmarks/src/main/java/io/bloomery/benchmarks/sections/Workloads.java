package io.bloomery.benchmarks.sections;

import io.bloomery.benchmarks.report.Table;
import io.bloomery.benchmarks.yardstick.Yardstick;
import io.bloomery.benchmarks.ycsb.Ycsb;
import java.util.List;

/** YCSB's core workloads, as a table. */
final class Workloads {
  /** On two cores, the JVM is still compiling when each record has had two operations. */
  private static final int OPERATIONS_PER_RECORD = 5;

  private Workloads() {}

  static List<Table> run(Plan plan) {
    int records = Math.max(Yardstick.MIN_ROWS, plan.rows() / 25);
    int operations = OPERATIONS_PER_RECORD * records;
    String note =
        "Higher is better. "
            + Plan.count(records)
            + " records, one thread, and one trial of each workload."
            + " A is half reads and half updates, B 95% reads, and C only reads."
            + " D reads the newest records, E scans short ranges, and F is half reads and half read-modify-writes.";
    Table table =
        new Table("ycsb", "Operations a second", note, "Workload", Table.Chart.NONE)
            .withRatio(Variant.BLOOMERY, Variant.ROCKSDB);
    for (Ycsb.Result result :
        plan.inScratch(directory -> Ycsb.run(records, operations, directory, plan.progress()))) {
      table.put(result.workload(), Variant.label(result.engine()), result.operationsPerSecond());
    }
    return List.of(table);
  }
}
