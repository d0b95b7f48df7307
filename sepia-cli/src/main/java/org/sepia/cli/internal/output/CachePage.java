package org.sepia.cli.internal.output;

import static java.util.stream.Collectors.joining;

import com.google.common.html.HtmlEscapers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.capture.internal.cache.CacheSimulation.CacheOutcome;
import org.sepia.capture.internal.cache.Popularity.PopularityClass;
import org.sepia.capture.internal.cache.Popularity.RequestTiming;
import org.sepia.cli.internal.output.LineChart.Curve;
import org.sepia.cli.internal.output.LineChart.Dot;
import org.sepia.results.internal.text.Text;

/** The curves and tables of {@code sepia cache} as one page, which has no script. */
public final class CachePage {
  private static final String HEAD =
      """
      <!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Would a cache pay?</title>
      <style>
      :root { color-scheme: light dark; }
      body { font: 15px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 0 auto; padding: 1rem; }
      main { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)); }
      h2 { font-size: 1rem; } figure { margin: 0; } pre { overflow-x: auto; margin-top: 2rem; }
      figcaption span { white-space: nowrap; margin-right: .8rem; }
      text { font-size: 12px; } text, circle { fill: currentColor; } path { stroke: #8884; }
      polyline { fill: none; stroke: currentColor; stroke-width: 2; }
      .c0 { color: #2379d8; } .c1 { color: #c9640a; stroke-dasharray: 7 3; } .c2 { color: #23905a; stroke-dasharray: 2 3; }
      </style>
      <h1>Would a cache pay?</h1>
      """;

  private CachePage() {}

  /** With a curve for each strategy, by its name. */
  public static String html(CacheFindings found, Map<String, List<CacheOutcome>> strategies) {
    List<Curve> upstream = curves(strategies, CacheOutcome::upstreamBytes, found.requestedBytes());
    upstream.add(
        new Curve(
            "no cache",
            upstream.get(0).dots().stream().map(dot -> new Dot(dot.x(), 100)).toList()));
    Stream<LineChart> charts =
        Stream.of(
            bySize("Upstream traffic, against no cache", upstream),
            bySize(
                "Requests answered from the cache",
                curves(strategies, CacheOutcome::hits, found.requests())),
            bySize(
                "Bytes answered from the cache",
                curves(strategies, CacheOutcome::hitBytes, found.requestedBytes())),
            new LineChart(
                "Popularity",
                "objects with at most so many requests",
                Text::number,
                List.of(
                    cumulative("share of objects", found, PopularityClass::objects),
                    cumulative("of requests", found, PopularityClass::requests),
                    cumulative("of bytes", found, PopularityClass::requestedBytes))),
            new LineChart(
                "The chance of another request",
                "requests so far",
                Text::number,
                List.of(
                    new Curve(
                        "all objects",
                        found.popularity().stream()
                            .map(
                                group ->
                                    new Dot((double) group.from(), 100 * group.chanceOfAnother()))
                            .toList()))),
            new LineChart(
                "Objects by their mean time between requests",
                "at most so many seconds",
                Text::number,
                found.timing().stream().map(CachePage::deciles).toList()));
    return HEAD
        + found.summary().stream().map(sentence -> "<p>" + sentence + "</p>\n").collect(joining())
        + charts
            .filter(chart -> !chart.curves().isEmpty())
            .map(LineChart::html)
            .collect(joining("", "<main>\n", "</main>\n"))
        + found.tables().stream()
            .map(table -> "<pre>" + HtmlEscapers.htmlEscaper().escape(table.text("")) + "</pre>\n")
            .collect(joining());
  }

  private static LineChart bySize(String title, List<Curve> curves) {
    return new LineChart(title, "cache size", bytes -> Text.bytes(bytes).replace(".0", ""), curves);
  }

  private static List<Curve> curves(
      Map<String, List<CacheOutcome>> strategies, ToLongFunction<CacheOutcome> part, long all) {
    List<Curve> curves = new ArrayList<>();
    strategies.forEach(
        (name, sizes) ->
            curves.add(
                new Curve(
                    name,
                    sizes.stream()
                        .map(size -> dot(size.bytes(), part.applyAsLong(size), all))
                        .toList())));
    return curves;
  }

  private static Curve cumulative(
      String name, CacheFindings found, ToLongFunction<PopularityClass> part) {
    long all = found.popularity().stream().mapToLong(part).sum();
    long sum = 0;
    List<Dot> dots = new ArrayList<>();
    for (PopularityClass group : found.popularity()) {
      sum += part.applyAsLong(group);
      dots.add(dot(group.to(), sum, all));
    }
    return new Curve(name, dots);
  }

  private static Dot dot(long x, long part, long all) {
    return new Dot((double) x, 100.0 * (double) part / (double) all);
  }

  private static Curve deciles(RequestTiming group) {
    return new Curve(
        CacheFindings.range(group.from(), group.to()) + " requests",
        IntStream.rangeClosed(0, 10)
            .mapToObj(i -> new Dot(group.secondsBetween().get(i), 10.0 * i))
            .toList());
  }
}
