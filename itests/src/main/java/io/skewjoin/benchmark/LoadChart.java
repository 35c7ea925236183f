package io.skewjoin.benchmark;

import static java.lang.String.format;
import static java.util.Locale.ROOT;

import java.util.Arrays;
import org.apache.commons.math3.stat.StatUtils;

/** An SVG chart of each reducer's input without and with the hint, on one scale. */
final class LoadChart {
  private static final double PANEL_WIDTH = 330;
  private static final double TALLEST_BAR = 160;
  private static final double BASELINE = 235;

  private LoadChart() {}

  static String draw(Run before, Run after) {
    double most =
        Math.max(StatUtils.max(before.reducerLoads()), StatUtils.max(after.reducerLoads()));
    double heightPerRow = TALLEST_BAR / Math.max(most, 1);
    return "<svg xmlns='http://www.w3.org/2000/svg' width='740' height='270'"
        + " font-family='sans-serif' font-size='13' fill='#333'>\n"
        + "<title>Rows that each reducer of the join reads</title>\n"
        + "<rect width='100%' height='100%' fill='white'/>\n"
        + panel("Stock Hive", before, 20, "#d1603d", heightPerRow)
        + panel("With the skewjoin hint", after, 390, "#2f7fb8", heightPerRow)
        + "</svg>\n";
  }

  private static String panel(String title, Run run, int left, String color, double heightPerRow) {
    double[] loads = run.reducerLoads();
    Arrays.sort(loads);
    StringBuilder svg = new StringBuilder();
    svg.append(format(ROOT, "<g transform='translate(%d)'>\n", left))
        .append(format(ROOT, "<text y='28' font-size='16' font-weight='bold'>%s</text>\n", title))
        .append(
            format(
                ROOT, "<text y='50'>Largest reducer: %,.0f rows</text>\n", StatUtils.max(loads)));
    double step = Math.min(PANEL_WIDTH / loads.length, 40);
    for (int bar = 0; bar < loads.length; bar++) {
      double height = loads[loads.length - 1 - bar] * heightPerRow;
      svg.append(
          format(
              ROOT,
              "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>\n",
              bar * step,
              BASELINE - height,
              step * 0.8,
              height,
              color));
    }
    return svg.append(
            format(ROOT, "<path d='M0 %.0fh%.0f' stroke='#999'/>\n", BASELINE, PANEL_WIDTH))
        .append(
            format(
                ROOT,
                "<text y='256'>Input rows of each reducer (%d in all)</text>\n",
                loads.length))
        .append("</g>\n")
        .toString();
  }
}
