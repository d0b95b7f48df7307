package org.sepia.results.internal.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.RevealedKeys;

/** Reduces a window's result and local value to what is kept of them. */
final class Digest {
  private static final int AGGREGATE_BINS = 20;
  private static final int LOCAL_BINS = 10;
  private static final int MOST_EVENTS = 1000;

  /** A {@link Snapshot} as it is stored. */
  record Inside(List<Snapshot.Bin> bins, List<Snapshot.Event> events) {
    int size() {
      return bins.size() + events.size();
    }
  }

  private final StoredTerms terms;
  private final Shape shape;
  private final @Nullable LocalValue local;
  private final boolean computed;
  private final List<Long> totals;
  private final JsonNode result;

  Digest(StoredTerms terms, Conclusion conclusion, @Nullable LocalValue local) {
    this.terms = terms;
    this.local = local;
    shape = Shape.of(terms);
    Conclusion.Computed done = conclusion instanceof Conclusion.Computed c ? c : null;
    boolean sum = shape == Shape.POSITIONS || shape == Shape.HISTOGRAM;
    computed = done != null;
    totals = done != null && sum ? done.outcome().opened().asList() : List.of();
    result = Json.tree(done == null || sum ? Map.of() : done.result().value());
  }

  /** The positions worth a series of their own, if this is a histogram's result. */
  List<Integer> busiest() {
    return shape == Shape.HISTOGRAM ? busiest(totals, Shape.FOLLOWED) : List.of();
  }

  private static List<Integer> busiest(List<Long> vector, int most) {
    return IntStream.range(0, vector.size())
        .filter(position -> vector.get(position) > 0)
        .boxed()
        .collect(
            Comparators.least(
                most,
                Comparator.comparingLong((Integer position) -> -vector.get(position))
                    .thenComparing(Comparator.naturalOrder())));
  }

  /** By column; those beyond the end have no value. */
  double[] aggregate(List<Integer> followed) {
    if (!computed) {
      return new double[0];
    }
    return switch (shape) {
      case POSITIONS, HISTOGRAM -> columns(totals, followed);
      case ENTROPY -> new double[] {result.path("entropy").asDouble(Double.NaN)};
      case DISTINCT, EVENTS ->
          new double[] {result.path("count").asDouble(RevealedKeys.of(result).size())};
      case NONE -> new double[0];
    };
  }

  double[] local(List<Integer> followed) {
    if (local == null) {
      return new double[0];
    }
    Map<String, Long> ours = local.weights();
    return switch (shape) {
      case POSITIONS, HISTOGRAM -> columns(local.vector(), followed);
      case ENTROPY, DISTINCT ->
          new double[] {Objects.requireNonNullElse(local.statistic(), Double.NaN)};
      case EVENTS -> {
        if (terms.settings().getOrDefault("options.size", "0").equals("1")) {
          yield new double[] {ours.size()}; // no key is revealed, so all of ours count
        }
        long count =
            RevealedKeys.of(result).stream().filter(e -> ours.containsKey(e.key())).count();
        yield new double[] {computed ? (double) count : Double.NaN};
      }
      case NONE -> new double[0];
    };
  }

  private double[] columns(List<Long> vector, List<Integer> followed) {
    if (shape == Shape.POSITIONS) {
      return vector.stream().mapToDouble(Long::doubleValue).toArray();
    }
    double[] columns = new double[2 + followed.size()];
    for (int position = 0; position < vector.size(); position++) {
      double value = vector.get(position).doubleValue();
      columns[0] += value;
      if (value > columns[1] && !followed.contains(position)) {
        columns[1] = value;
      }
    }
    for (int i = 0; i < followed.size(); i++) {
      columns[2 + i] = vector.get(followed.get(i)).doubleValue();
    }
    return columns;
  }

  Inside inside() {
    List<Long> ours = local == null || totals.isEmpty() ? List.of() : local.vector();
    int most = shape == Shape.POSITIONS ? Shape.MOST_POSITIONS : AGGREGATE_BINS;
    List<Snapshot.Bin> bins =
        Stream.concat(busiest(totals, most).stream(), busiest(ours, LOCAL_BINS).stream())
            .distinct()
            .map(
                at ->
                    new Snapshot.Bin(
                        at, terms.label(at), ours.isEmpty() ? null : ours.get(at), totals.get(at)))
            .sorted(Comparator.comparingLong(Snapshot.Bin::aggregate).reversed())
            .toList();
    List<RevealedKeys.Revealed> keys = shape == Shape.EVENTS ? RevealedKeys.of(result) : List.of();
    return new Inside(bins, keys.stream().limit(MOST_EVENTS).map(this::event).toList());
  }

  private Snapshot.Event event(RevealedKeys.Revealed key) {
    Long ours = local == null ? null : local.weights().get(key.key());
    return new Snapshot.Event(key.key(), key.peers(), key.weight(), key.reporters(), ours);
  }
}
