package org.sepia.results.internal.publish;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.html.HtmlEscapers;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.sepia.results.internal.store.NoiseLevel;
import org.sepia.results.internal.text.Text;

/** {@link PublicFigures} as one page, with no script and no request. */
public final class PublicPage {
  private static final int LATEST_CELLS = 25;
  private static final int FOLLOWED = 5;
  private static final int PERIODS = 48;

  private static final String HEAD =
      """
      <!doctype html>
      <html lang="en"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="color-scheme" content="light dark">
      <title>Statistics of %1$s</title>
      <style>
      body { font: 1rem/1.5 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem }
      section { overflow-x: auto } table { border-collapse: collapse; margin-bottom: 1.5rem }
      caption { text-align: left; font-weight: 600 }
      th, td { padding: .15rem .6rem; text-align: right; border-bottom: 1px solid #8884; white-space: nowrap }
      th:first-child { text-align: left } tbody th { font-weight: normal } meter { width: 10rem }
      </style></head><body><main>
      <h1>Statistics of %1$s</h1>
      <p>These are totals over several networks, computed without any of them showing its data. Random noise was
      added to each, for differential privacy; \u00b1 gives its standard deviation. A value that is lost in the noise is
      left out, which does not mean that it is 0. What one host adds is capped, so heavy traffic is undercounted, and the
      networks that take part can change. All values are in <a href="figures.csv">figures.csv</a> and
      <a href="figures.json">figures.json</a>. Times are in UTC.</p>
      """;

  private PublicPage() {}

  public static String of(PublicFigures figures) {
    StringBuilder page = new StringBuilder(HEAD.formatted(escape(figures.federation())));
    Multimaps.index(figures.results(), PublicFigures.Period::job)
        .asMap()
        .forEach((job, periods) -> section(page, Lists.reverse(List.copyOf(periods))));
    if (figures.results().isEmpty()) {
      page.append("<p>There are no results yet.</p>\n");
    }
    return page + "</main></body></html>\n";
  }

  private static void section(StringBuilder page, List<PublicFigures.Period> latestFirst) {
    PublicFigures.Period latest = latestFirst.get(0);
    page.append(
        "<section><h2>%s: %s</h2>\n<p>Each result has epsilon %s for a contribution of up to %s. Values under %s are left out.</p>\n"
            .formatted(
                escape(latest.job()),
                escape(latest.measures()),
                NoiseLevel.spell(latest.epsilon()),
                Text.number(latest.sensitivity()),
                Text.number(latest.threshold())));
    List<PublicFigures.Cell> largest =
        latest.cells().stream()
            .collect(
                Comparators.greatest(
                    LATEST_CELLS, Comparator.comparingLong(PublicFigures.Cell::value)));
    page.append(
        "<table><caption>From %s to %s</caption><tbody>\n"
            .formatted(escape(latest.start()), escape(latest.end())));
    for (PublicFigures.Cell cell : largest) {
      page.append(
          "<tr><th>%s<td>%s<td><meter value=\"%s\" max=\"%s\" aria-hidden=\"true\"></meter>\n"
              .formatted(escape(cell.item()), amount(cell), cell.value(), largest.get(0).value()));
    }
    page.append(largest.isEmpty() ? "<tr><th>No value stands out of the noise.\n" : "")
        .append("</table>\n");
    List<PublicFigures.Period> alike =
        latestFirst.stream()
            .takeWhile(period -> period.measures().equals(latest.measures()))
            .limit(PERIODS)
            .toList();
    if (alike.size() > 1) {
      history(page, alike);
    }
    page.append("</section>\n");
  }

  private static void history(StringBuilder page, List<PublicFigures.Period> periods) {
    Map<String, Double> totals = new TreeMap<>();
    periods.forEach(
        period ->
            period
                .cells()
                .forEach(cell -> totals.merge(cell.item(), (double) cell.value(), Double::sum)));
    List<String> items =
        totals.keySet().stream()
            .collect(
                Comparators.greatest(
                    FOLLOWED, Comparator.comparingDouble(item -> totals.getOrDefault(item, 0.0))));
    page.append("<table><caption>The largest over time</caption><thead><tr><th>From");
    items.forEach(item -> page.append("<th>").append(escape(item)));
    page.append("<tbody>\n");
    for (PublicFigures.Period period : periods) {
      page.append("<tr><th>").append(escape(period.start()));
      for (String item : items) {
        page.append("<td>")
            .append(
                period.cells().stream()
                    .filter(cell -> cell.item().equals(item))
                    .map(PublicPage::amount)
                    .findFirst()
                    .orElse("left out"));
      }
      page.append('\n');
    }
    page.append("</table>\n");
  }

  private static String amount(PublicFigures.Cell cell) {
    return Text.number(cell.value()) + " \u00b1 " + NoiseLevel.spell(cell.standardDeviation());
  }

  private static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }
}
