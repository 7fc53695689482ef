package io.bloomery.benchmarks.lived;

import io.bloomery.benchmarks.engine.Upkeep;
import io.bloomery.benchmarks.report.Table;
import org.HdrHistogram.Histogram;

/** One engine's column of a table. Figures that many uses share get their names here. */
record Figures(Table table, String column, String prefix) {
  /** Returns the same column, for the figures of one part of a use. */
  Figures under(String part) {
    return new Figures(table, column, part + ": ");
  }

  void put(String name, double value) {
    table.put(prefix + name, column, value);
  }

  void megabytes(String name, long bytes) {
    put(name, bytes / 1e6);
  }

  void space(long bytes) {
    megabytes("Space at the end, MB", bytes);
  }

  void written(Upkeep upkeep) {
    megabytes("Written by flushes and compactions, MB", upkeep.bytesWritten());
  }

  void rate(String what, long count, long nanos) {
    put(what + " a second (higher is better)", count * 1e9 / nanos);
  }

  /** Reports the slow end of a call's times, which are in nanoseconds. */
  void tail(String call, Histogram nanos) {
    put("99.9th percentile of a " + call + ", µs", nanos.getValueAtPercentile(99.9) / 1e3);
    put("Longest " + call + ", ms", nanos.getMaxValue() / 1e6);
  }
}
