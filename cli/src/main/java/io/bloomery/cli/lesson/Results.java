package io.bloomery.cli.lesson;

import io.bloomery.cli.text.Columns;
import io.bloomery.cli.text.Figures;
import io.bloomery.cli.text.Result;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A lesson's table, for people or as JSON. Name the columns, and then add the rows. */
final class Results {
  private static final int BAR_WIDTH = 24;
  private static final int NO_CHART = -1;

  private record Column(String heading, char alignment, Function<Object, String> format) {}

  private final String name;
  private final List<Column> columns = new ArrayList<>();
  private final List<List<Object>> rows = new ArrayList<>();
  private final List<String[]> rulers = new ArrayList<>();
  private int charted = NO_CHART;

  Results(String name) {
    this.name = name;
  }

  Results text(String heading) {
    columns.add(new Column(heading, 'l', String::valueOf));
    return this;
  }

  Results count(String heading) {
    return numbers(heading, value -> Figures.count(Math.round(value)));
  }

  Results decimal(String heading) {
    return numbers(heading, value -> Figures.decimal(value, 1));
  }

  Results ratio(String heading) {
    return numbers(heading, value -> Figures.decimal(value, 2));
  }

  Results share(String heading) {
    return numbers(heading, Figures::percent);
  }

  /** Draws the column that was named last as bars too. */
  Results charted() {
    charted = columns.size() - 1;
    return this;
  }

  /** Puts lines under the heading of the column that was named last. JSON leaves them out. */
  Results ruled(List<String> lines) {
    for (String line : lines) {
      String[] cells = new String[columns.size()];
      Arrays.setAll(cells, i -> i == cells.length - 1 ? line : "");
      rulers.add(cells);
    }
    return this;
  }

  private Results numbers(String heading, DoubleFunction<String> format) {
    columns.add(new Column(heading, 'r', cell -> format.apply(number(cell))));
    return this;
  }

  void row(Object... cells) {
    rows.add(List.of(cells));
  }

  /** Adds the rows to a result, and returns them as lines. */
  List<String> describe(Result result) {
    Columns table =
        new Columns(
            columns.stream().map(column -> "" + column.alignment).collect(Collectors.joining())
                + "l");
    table.row(columns.stream().map(Column::heading).toArray(String[]::new));
    rulers.forEach(table::row);
    result.each(name, rows, (each, row) -> table.row(cells(each, row)));
    return table.lines();
  }

  private String bar(List<Object> row) {
    if (charted == NO_CHART) {
      return "";
    }
    double longest = rows.stream().mapToDouble(each -> number(each.get(charted))).max().orElse(1);
    return "█".repeat((int) Math.round(BAR_WIDTH * number(row.get(charted)) / longest));
  }

  private String[] cells(Result result, List<Object> row) {
    String[] cells = new String[columns.size() + 1];
    for (int i = 0; i < columns.size(); i++) {
      String field = Result.fieldName(columns.get(i).heading);
      Object cell = row.get(i);
      if (cell instanceof Double value) {
        result.put(field, value.doubleValue());
      } else if (cell instanceof Number value) {
        result.put(field, value.longValue());
      } else {
        result.put(field, cell.toString());
      }
      cells[i] = columns.get(i).format.apply(cell);
    }
    cells[columns.size()] = bar(row);
    return cells;
  }

  private static double number(Object cell) {
    return ((Number) cell).doubleValue();
  }
}
