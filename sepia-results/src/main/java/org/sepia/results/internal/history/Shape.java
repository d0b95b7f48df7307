package org.sepia.results.internal.history;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.StoredTerms;

/** Which series a job's results make. */
enum Shape {
  /** A short sum: one for each position. */
  POSITIONS,
  /** A long sum: its total, its busiest other position, and those busiest in its first result. */
  HISTOGRAM,
  ENTROPY,
  DISTINCT,
  /** The number of revealed keys. */
  EVENTS,
  /** A plug-in's result, whose meaning is unknown. */
  NONE;

  static final int MOST_POSITIONS = 64;
  static final int FOLLOWED = 8;

  static Shape of(StoredTerms terms) {
    return switch (terms.protocol()) {
      case "sum" -> length(terms) <= MOST_POSITIONS ? POSITIONS : HISTOGRAM;
      case "entropy" -> ENTROPY;
      case "distinct" -> DISTINCT;
      case "correlate", "top-k", "intersection", "union" -> EVENTS;
      default -> NONE;
    };
  }

  static int length(StoredTerms terms) {
    return Integer.parseInt(terms.settings().getOrDefault("length", "0"));
  }

  /** The series' names, in the order of their columns. */
  List<String> names(StoredTerms terms, List<Integer> followed) {
    Stream<String> names =
        switch (this) {
          case POSITIONS -> IntStream.range(0, length(terms)).mapToObj(terms::label);
          case HISTOGRAM ->
              Stream.concat(
                  Stream.of(Series.TOTAL, Series.BUSIEST_OTHER),
                  followed.stream().map(terms::label));
          case ENTROPY -> Stream.of(Series.ENTROPY);
          case DISTINCT -> Stream.of(Series.DISTINCT);
          case EVENTS -> Stream.of(Series.EVENTS);
          case NONE -> Stream.empty();
        };
    Set<String> unique = new LinkedHashSet<>();
    names.forEachOrdered(
        name -> unique.add(unique.contains(name) ? name + " #" + unique.size() : name));
    return List.copyOf(unique);
  }
}
