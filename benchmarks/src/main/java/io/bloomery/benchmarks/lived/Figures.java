package io.bloomery.benchmarks.lived;

import io.bloomery.benchmarks.report.Table;
import org.HdrHistogram.Histogram;

/** One engine's column of the table. */
record Figures(Table table, String column) {
  void put(String name, double value) {
    table.put(name, column, value);
  }

  void longestPut(String use, Histogram nanos) {
    put(use + ": longest put, ms", nanos.getMaxValue() / 1e6);
  }
}
