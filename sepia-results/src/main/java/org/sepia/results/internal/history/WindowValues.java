package org.sepia.results.internal.history;

import com.google.common.collect.Comparators;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.check.CoreLimits;
import org.sepia.protocol.ResultType.Kind;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.sightings.SightingStore;
import org.sepia.results.internal.store.RevealedKey;
import org.sepia.results.internal.store.TypedResult;

/**
 * Reduces a window's result and local value to what is kept of them. A vector too long for a series
 * at each position has one for its total, one for each position that is followed, and one for the
 * busiest of the others.
 *
 * @param result null if the window failed
 */
record WindowValues(StoredTerms terms, @Nullable TypedResult result, @Nullable LocalValue local) {
  static final int MOST_SERIES = CoreLimits.MAX_SCALARS;
  private static final int FOLLOWED = 8;

  private static final int MOST_EVENTS = 1000;

  /** A {@link Snapshot} as it is stored. */
  record StoredSnapshot(List<Snapshot.Bin> bins, List<Snapshot.Event> events) {
    int size() {
      return bins.size() + events.size();
    }
  }

  private static boolean isLongVector(StoredTerms terms) {
    return terms.shape().kind() == Kind.VECTOR && terms.length() > MOST_SERIES;
  }

  /** The series' names, in the order of {@link #aggregate} and {@link #ours}. */
  static List<String> names(StoredTerms terms, List<Integer> followed) {
    Stream<String> names =
        switch (terms.shape().kind()) {
          case SCALARS -> terms.shape().names().stream();
          case ROWS -> Stream.of(Series.EVENTS);
          case VECTOR ->
              isLongVector(terms)
                  ? Stream.concat(
                      Stream.of(Series.TOTAL, Series.BUSIEST_OTHER)
                          .skip(terms.shape().hasTotal() ? 0 : 1),
                      followed.stream().map(terms::label))
                  : IntStream.range(0, terms.length()).mapToObj(terms::label);
        };
    Set<String> unique = new LinkedHashSet<>();
    names.forEachOrdered(
        name -> unique.add(unique.contains(name) ? name + " #" + unique.size() : name));
    return List.copyOf(unique);
  }

  /** The positions worth a series of their own, if this is a long vector. */
  List<Integer> busiest() {
    return result != null && isLongVector(terms) ? busiest(result.numbers(), FOLLOWED) : List.of();
  }

  private static List<Integer> busiest(List<Double> vector, int most) {
    return IntStream.range(0, vector.size())
        .filter(position -> vector.get(position) > 0)
        .boxed()
        .collect(
            Comparators.least(
                most,
                Comparator.comparingDouble((Integer position) -> -vector.get(position))
                    .thenComparing(Comparator.naturalOrder())));
  }

  /** Each series' value, or none at all. A private result is no aggregate, but {@link #ours}. */
  List<Double> aggregate(List<Integer> followed) {
    return terms.shape().own() ? List.of() : ofResult(followed);
  }

  private List<Double> ofResult(List<Integer> followed) {
    if (result == null) {
      return List.of();
    }
    return terms.shape().kind() == Kind.ROWS
        ? List.of((double) result.keys().size())
        : series(result.numbers(), followed);
  }

  List<Double> ours(List<Integer> followed) {
    if (terms.shape().own()) {
      return ofResult(followed);
    }
    if (local == null) {
      return List.of();
    }
    if (terms.shape().kind() != Kind.ROWS) {
      return series(local.numbers(terms), followed);
    }
    return result == null || terms.length() > 0 // a vector has no keys to look up
        ? List.of()
        : List.of(
            (double) result.keys().stream().map(this::event).filter(Snapshot.Event::ours).count());
  }

  private List<Double> series(List<Double> numbers, List<Integer> followed) {
    if (!isLongVector(terms) || numbers.size() != terms.length()) {
      return numbers;
    }
    double total = 0;
    double busiestOther = Double.NEGATIVE_INFINITY;
    for (int position = 0; position < numbers.size(); position++) {
      double value = numbers.get(position);
      total += value;
      if (value > busiestOther && !followed.contains(position)) {
        busiestOther = value;
      }
    }
    List<Double> series = new ArrayList<>(terms.shape().hasTotal() ? List.of(total) : List.of());
    series.add(busiestOther);
    followed.forEach(position -> series.add(numbers.get(position)));
    return series;
  }

  StoredSnapshot snapshot() {
    if (result == null || terms.shape().kind() != Kind.VECTOR) {
      Stream<RevealedKey> keys = result == null ? Stream.of() : result.keys().stream();
      return new StoredSnapshot(List.of(), keys.limit(MOST_EVENTS).map(this::event).toList());
    }
    List<Double> all = result.numbers();
    List<Double> ours =
        terms.shape().own()
            ? all
            : local == null || local.vector().size() != all.size() ? List.of() : local.vector();
    int most = isLongVector(terms) ? Snapshot.AGGREGATE_BINS : MOST_SERIES;
    return new StoredSnapshot(
        Stream.concat(busiest(all, most).stream(), busiest(ours, Snapshot.LOCAL_BINS).stream())
            .distinct()
            .map(
                at ->
                    new Snapshot.Bin(
                        at,
                        terms.label(at),
                        ours.isEmpty() ? null : Math.round(ours.get(at)),
                        Math.round(all.get(at))))
            .sorted(Comparator.comparingLong(Snapshot.Bin::aggregate).reversed())
            .toList(),
        List.of());
  }

  /** The keys that were revealed to all. What was opened to this member alone is no sighting. */
  List<SightingStore.Seen> sightings() {
    if (result == null || terms.shape().own()) {
      return List.of();
    }
    boolean known = local != null && terms.length() == 0;
    return result.keys().stream()
        .map(
            key -> new SightingStore.Seen(key.key(), key.peers(), known ? event(key).ours() : null))
        .toList();
  }

  private Snapshot.Event event(RevealedKey key) {
    Long ours = local == null ? null : local.weights().get(key.key());
    return new Snapshot.Event(key.key(), key.peers(), key.weight(), key.reporters(), ours);
  }
}
