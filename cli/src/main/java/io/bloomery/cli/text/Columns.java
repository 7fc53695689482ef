package io.bloomery.cli.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** Rows of text, indented and lined up in columns. */
public final class Columns {
  private final String alignments;
  private final List<List<String>> rows = new ArrayList<>();

  /** Takes a letter for each column: {@code l} aligns it left, and {@code r} right. */
  public Columns(String alignments) {
    this.alignments = alignments;
  }

  public Columns row(String... cells) {
    // Escaped now, since that changes a cell's width.
    rows.add(Arrays.stream(cells).map(Escaping::line).toList());
    return this;
  }

  public List<String> lines() {
    int[] widths = new int[alignments.length()];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    return rows.stream().map(row -> line(row, widths)).toList();
  }

  private String line(List<String> row, int[] widths) {
    StringJoiner line = new StringJoiner("   ", "  ", "");
    for (int column = 0; column < row.size(); column++) {
      String cell = row.get(column);
      String padding = " ".repeat(widths[column] - cell.length());
      line.add(alignments.charAt(column) == 'r' ? padding + cell : cell + padding);
    }
    return line.toString().stripTrailing();
  }
}
