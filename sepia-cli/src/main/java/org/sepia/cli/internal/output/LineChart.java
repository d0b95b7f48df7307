package org.sepia.cli.internal.output;

import com.google.errorprone.annotations.FormatMethod;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;

/**
 * Percentages over a logarithmic axis, as a figure in SVG. None of its text may be a user's.
 *
 * @param tick words a power of ten on that axis
 */
record LineChart(String title, String axis, LongFunction<String> tick, List<Curve> curves) {
  /** An {@code x} below 1 is drawn at 1. */
  record Dot(double x, double percent) {
    double power() {
      return Math.log10(Math.max(1, x));
    }
  }

  record Curve(String name, List<Dot> dots) {}

  private static final int LEFT = 50;
  private static final int TOP = 10;
  private static final int WIDTH = 380;
  private static final int HEIGHT = 200;
  private static final int MOST_TICKS = 6;

  String html() {
    List<Dot> all = curves.stream().flatMap(curve -> curve.dots().stream()).toList();
    DoubleSummaryStatistics powers = all.stream().mapToDouble(Dot::power).summaryStatistics();
    int first = (int) powers.getMin();
    int decades = Math.max(1, (int) Math.ceil(powers.getMax()) - first);
    double top =
        100 * Math.ceil(all.stream().mapToDouble(Dot::percent).reduce(100, Math::max) / 100 - 1e-9);
    StringBuilder svg = new StringBuilder();
    for (int quarter = 0; quarter <= 4; quarter++) {
      int y = TOP + HEIGHT - quarter * HEIGHT / 4;
      svg.append(format("<path d='M%d %dh%d'/>", LEFT, y, WIDTH))
          .append(
              format(
                  "<text x='%d' y='%d' text-anchor='end'>%.0f%%</text>",
                  LEFT - 6, y + 4, top * quarter / 4));
    }
    for (int decade = 0; decade <= decades; decade += decades / MOST_TICKS + 1) {
      int x = LEFT + decade * WIDTH / decades;
      svg.append(format("<path d='M%d %dv%d'/>", x, TOP, HEIGHT))
          .append(label(x, 18, tick.apply(Math.round(Math.pow(10, first + decade)))));
    }
    svg.append(label(LEFT + WIDTH / 2, 36, axis));
    StringBuilder legend = new StringBuilder();
    for (int i = 0; i < curves.size(); i++) {
      StringBuilder points = new StringBuilder();
      svg.append(format("<g class='c%d'>", i));
      for (Dot dot : curves.get(i).dots()) {
        double x = LEFT + (dot.power() - first) * WIDTH / decades;
        double y = TOP + HEIGHT * (1 - dot.percent() / top);
        points.append(format("%.1f,%.1f ", x, y));
        svg.append(
            format(
                "<circle cx='%.1f' cy='%.1f' r='2.5'><title>%.1f%%</title></circle>",
                x, y, dot.percent()));
      }
      svg.append(format("<polyline points='%s'/></g>", points));
      legend.append(format("<span class='c%d'>&#9679; %s</span> ", i, curves.get(i).name()));
    }
    return format(
        "<figure><h2>%s</h2><svg viewBox='0 0 460 252' role='img' aria-label='%1$s'>%s</svg><figcaption>%s</figcaption></figure>\n",
        title, svg, legend);
  }

  private static String label(int x, int below, String text) {
    return format(
        "<text x='%d' y='%d' text-anchor='middle'>%s</text>", x, TOP + HEIGHT + below, text);
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
