package org.sepia.cli.internal.output;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.sepia.capture.internal.cache.CacheSimulation.CacheOutcome;
import org.sepia.capture.internal.cache.Popularity.HeavyObject;
import org.sepia.capture.internal.cache.Popularity.PopularityClass;
import org.sepia.capture.internal.cache.Popularity.RequestTiming;
import org.sepia.results.internal.text.Text;
import org.sepia.results.internal.text.TextTable;

/** What {@code sepia cache} prints. */
public record CacheFindings(
    long requests,
    long requestedBytes,
    long objects,
    long objectBytes,
    String strategy,
    List<CacheOutcome> sizes,
    List<PopularityClass> popularity,
    List<RequestTiming> timing,
    List<HeavyObject> heaviest) {

  public String text() {
    return summary().stream().map(sentence -> sentence + "\n").collect(joining())
        + tables().stream().map(table -> "\n" + table.text("")).collect(joining());
  }

  List<String> summary() {
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "%s for %s of %s in all. Without a cache, %s goes upstream."
            .formatted(
                Text.count(requests, "request"),
                Text.count(objects, "object"),
                Text.bytes(objectBytes),
                Text.bytes(requestedBytes)));
    sizes.stream()
        .filter(size -> size.upstreamBytes() > requestedBytes)
        .max(Comparator.comparingLong(CacheOutcome::bytes))
        .ifPresent(
            size ->
                sentences.add(
                    "A cache of %s fetches more than no cache would, for bytes that nobody asked for."
                        .formatted(Text.bytes(size.bytes()))));
    return sentences;
  }

  List<TextTable> tables() {
    return Stream.of(
            table(
                "cache size|request hits %|byte hits %|upstream|saved %|most stored",
                sizes,
                size ->
                    List.of(
                        Text.bytes(size.bytes()),
                        percent(size.hits(), requests),
                        percent(size.hitBytes(), requestedBytes),
                        Text.bytes(size.upstreamBytes()),
                        percent(requestedBytes - size.upstreamBytes(), requestedBytes),
                        Text.bytes(size.storedBytes()))),
            table(
                "requests each|objects|requests %|bytes %|chance of another %",
                popularity,
                group ->
                    List.of(
                        range(group.from(), group.to()),
                        Text.number(group.objects()),
                        percent(group.requests(), requests),
                        percent(group.requestedBytes(), requestedBytes),
                        decimal(100 * group.chanceOfAnother()))),
            table(
                "requests each|objects|median seconds between|median seconds in use",
                timing,
                group ->
                    List.of(
                        range(group.from(), group.to()),
                        Text.number(group.objects()),
                        decimal(group.secondsBetween().get(5)),
                        decimal(group.medianSecondsInUse()))),
            table(
                "traffic|requests|object",
                heaviest,
                object ->
                    List.of(
                        Text.bytes(object.requestedBytes()),
                        Text.number(object.requests()),
                        object.object())))
        .filter(table -> !table.rows().isEmpty())
        .toList();
  }

  private static <T> TextTable table(
      String headings, List<T> rows, Function<T, List<String>> cells) {
    return new TextTable(Splitter.on('|').splitToList(headings), rows.stream().map(cells).toList());
  }

  static String range(long from, long to) {
    return from == to ? Text.number(from) : Text.number(from) + " to " + Text.number(to);
  }

  private static String percent(long part, long all) {
    return decimal(100.0 * (double) part / (double) all);
  }

  private static String decimal(double value) {
    return String.format(Locale.ROOT, "%,.1f", value);
  }
}
