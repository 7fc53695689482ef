package io.bloomery.cli.report;

import io.bloomery.cli.inspect.FilterForecast;
import io.bloomery.cli.measure.Advice;
import io.bloomery.cli.text.Figures;
import java.util.List;
import java.util.stream.Stream;

/** Filter memory against wasted reads: the measured point, between two predicted curves. */
final class MemoryChart {
  private static final double LEFT = 62;
  private static final double RIGHT = 430;
  private static final double TOP = 14;
  private static final double BOTTOM = 230;

  private final double maxBytes;
  private final int topPower;
  private final int bottomPower;

  private MemoryChart(List<FilterForecast> points) {
    maxBytes = 1.05 * points.stream().mapToLong(FilterForecast::bytes).max().orElseThrow();
    var powers =
        points.stream().mapToDouble(point -> Math.log10(point.wastedReads())).summaryStatistics();
    topPower = (int) Math.ceil(powers.getMax());
    bottomPower = (int) Math.min(topPower - 1, Math.max(topPower - 9, Math.floor(powers.getMin())));
  }

  static void write(Html page, Advice advice, double measured) {

    List<FilterForecast> bloom = advice.choices().stream().map(Advice.Choice::bloom).toList();
    List<FilterForecast> ribbon = advice.choices().stream().map(Advice.Choice::ribbon).toList();
    List<FilterForecast> here =
        measured > 0 ? List.of(new FilterForecast(advice.now().bytes(), measured)) : List.of();
    MemoryChart chart =
        new MemoryChart(Stream.of(bloom, ribbon, here).flatMap(List::stream).toList());

    page.add(
        "<svg class=\"chart\" viewBox=\"0 0 450 272\" role=\"img\" aria-label=\"Wasted reads a miss fall as filter memory grows\">");
    chart.axes(page);
    chart.curve(page, bloom, "costly");
    chart.curve(page, ribbon, "good");
    here.forEach(
        point ->
            page.add(
                "<circle class=\"here\" cx=\"{}\" cy=\"{}\" r=\"6\"/>",
                chart.x(point.bytes()),
                chart.y(point.wastedReads())));
    page.add(
        "</svg><p class=\"legend\"><span><i class=\"costly\"></i>Bloom</span> <span><i class=\"good\"></i>Ribbon, one budget</span>");
    if (!here.isEmpty()) {
      page.add("<span><i class=\"found\"></i>Measured</span>");
    }
    page.add("</p>");
  }

  private void axes(Html page) {
    for (int power = bottomPower; power <= topPower; power++) {
      double y = y(Math.pow(10, power));
      page.add(
          "<line x1=\"{}\" x2=\"{}\" y1=\"{}\" y2=\"{}\"/><text x=\"{}\" y=\"{}\" text-anchor=\"end\">{}</text>",
          LEFT,
          RIGHT,
          y,
          y,
          LEFT - 6,
          y + 4,
          power < -5
              ? "1e" + power
              : java.math.BigDecimal.ONE.scaleByPowerOfTen(power).toPlainString());
    }
    for (int tick = 0; tick < 4; tick++) {
      long bytes = (long) (maxBytes * tick / 3.3);
      page.add(
          "<text x=\"{}\" y=\"{}\" text-anchor=\"middle\">{}</text>",
          x(bytes),
          BOTTOM + 17,
          Figures.bytes(bytes));
    }
    page.add(
        "<text x=\"{}\" y=\"268\" text-anchor=\"middle\">Filter memory</text>", (LEFT + RIGHT) / 2);
    page.add(
        "<text x=\"{}\" y=\"{}\" text-anchor=\"end\">Wasted reads a miss</text>", RIGHT, TOP + 15);
  }

  private void curve(Html page, List<FilterForecast> points, String tone) {
    Html corners = new Html();
    points.forEach(point -> corners.add("{},{}", x(point.bytes()), y(point.wastedReads())));
    page.add("<polyline class=\"{}\" points=\"{}\"/>", tone, corners);
  }

  private double x(long bytes) {
    return LEFT + (RIGHT - LEFT) * bytes / maxBytes;
  }

  private double y(double reads) {
    return Math.min(
        BOTTOM, TOP + (BOTTOM - TOP) * (topPower - Math.log10(reads)) / (topPower - bottomPower));
  }
}
