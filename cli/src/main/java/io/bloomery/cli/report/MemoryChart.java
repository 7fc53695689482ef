package io.bloomery.cli.report;

import io.bloomery.cli.measure.Advice;
import io.bloomery.cli.measure.FilterForecast;
import io.bloomery.cli.text.Figures;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/**
 * Filter memory against wasted reads: the measured point, between two predicted curves. Places are
 * in percent, so that the chart fits any width and its text keeps its size.
 */
final class MemoryChart {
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

    page.add("<p class=\"note\">Wasted reads for each missing key</p>");
    page.add(
        "<svg class=\"chart\" role=\"img\" aria-label=\"Wasted reads a miss fall as filter memory grows\">");
    chart.axes(page);
    page.add("<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\">");
    chart.curve(page, bloom, "bloom");
    chart.curve(page, ribbon, "ribbon");
    page.add("</svg>");
    here.forEach(
        point ->
            page.add(
                "<circle class=\"{}\" cx=\"{}%\" cy=\"{}%\" r=\"6\"/>",
                Tone.COSTLY, chart.x(point.bytes()), chart.y(point.wastedReads())));
    page.add(
        "</svg><p class=\"legend\"><span><i class=\"curve bloom\"></i>Bloom</span> <span><i class=\"curve ribbon\"></i>Ribbon</span>");
    if (!here.isEmpty()) {
      page.legend(Tone.COSTLY, "Measured in this store");
    }
    page.add("</p>");
  }

  private void axes(Html page) {
    for (int power = bottomPower; power <= topPower; power++) {
      double y = y(Math.pow(10, power));
      page.add(
          "<line x2=\"100%\" y1=\"{}%\" y2=\"{}%\"/><text y=\"{}%\" dx=\"-6\" dy=\"4\" text-anchor=\"end\">{}</text>",
          y,
          y,
          y,
          power < -4 ? "1e" + power : BigDecimal.ONE.scaleByPowerOfTen(power).toPlainString());
    }
    for (int tick = 0; tick < 3; tick++) {
      long bytes = (long) (maxBytes * tick / 2.4);
      page.add(
          "<text x=\"{}%\" y=\"100%\" dy=\"20\" text-anchor=\"middle\">{}</text>",
          x(bytes), Figures.bytes(bytes));
    }
    page.add("<text x=\"50%\" y=\"100%\" dy=\"40\" text-anchor=\"middle\">Filter memory</text>");
  }

  private void curve(Html page, List<FilterForecast> points, String kind) {
    Html corners = new Html();
    points.forEach(point -> corners.add("{},{}", x(point.bytes()), y(point.wastedReads())));
    page.add("<polyline class=\"{}\" points=\"{}\"/>", kind, corners);
  }

  private double x(long bytes) {
    return 100.0 * bytes / maxBytes;
  }

  private double y(double reads) {
    return 100 * Math.min(1, (topPower - Math.log10(reads)) / (topPower - bottomPower));
  }
}
