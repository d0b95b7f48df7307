package org.sepia.capture.internal.cache;

import com.google.common.collect.Comparators;
import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * How a trace's requests are spread over its objects and over time, as in section 9.4.1 of Braun's
 * thesis.
 */
public final class Popularity {
  private static final int HEAVIEST = 5;

  /**
   * The objects with {@code from} to {@code to} requests.
   *
   * @param chanceOfAnother the share of all objects with {@code from} requests or more that have
   *     more
   */
  public record PopularityClass(
      long from,
      long to,
      long objects,
      long requests,
      long requestedBytes,
      double chanceOfAnother) {}

  /**
   * The objects with {@code from} to {@code to} requests.
   *
   * @param secondsBetween the lowest, each decile and the highest of their mean times between two
   *     requests
   * @param medianSecondsInUse from an object's first request to its last
   */
  public record RequestTiming(
      long from, long to, long objects, List<Double> secondsBetween, double medianSecondsInUse) {}

  /** One of the objects that made the most traffic. */
  public record HeavyObject(String object, long requests, long requestedBytes) {}

  private Popularity() {}

  /** Classes that begin at 1, 2, 5, 10, 20 and so on, as far as any object reaches. */
  public static List<PopularityClass> classes(RequestTrace trace) {
    long[] starts =
        LongStream.iterate(1, power -> 10 * power)
            .limit(18)
            .flatMap(power -> LongStream.of(power, 2 * power, 5 * power))
            .toArray();
    long[] objects = new long[starts.length];
    long[] requests = new long[starts.length];
    long[] bytes = new long[starts.length];
    long[] stopped = new long[starts.length];
    for (CachedObject object : trace.objects()) {
      int found = Arrays.binarySearch(starts, object.requests);
      int index = found >= 0 ? found : -found - 2;
      objects[index]++;
      requests[index] += object.requests;
      bytes[index] += object.requestedBytes;
      stopped[index] += found >= 0 ? 1 : 0;
    }
    List<PopularityClass> classes = new ArrayList<>();
    long reached = trace.objectCount();
    for (int i = 0; reached > 0; reached -= objects[i++]) {
      double chance = Math.rint(1e4 * (double) (reached - stopped[i]) / (double) reached) / 1e4;
      classes.add(
          new PopularityClass(
              starts[i], starts[i + 1] - 1, objects[i], requests[i], bytes[i], chance));
    }
    return classes;
  }

  /** For those of the thesis's three groups that have objects. */
  public static List<RequestTiming> timings(RequestTrace trace) {
    long most = trace.objects().stream().mapToLong(object -> object.requests).max().orElse(0);
    return Stream.of(timing(trace, 2, 9), timing(trace, 10, 99), timing(trace, 100, most))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<RequestTiming> timing(RequestTrace trace, long from, long to) {
    List<CachedObject> group =
        trace.objects().stream()
            .filter(object -> object.requests >= from && object.requests <= to)
            .toList();
    if (group.isEmpty()) {
      return Optional.empty();
    }
    double[] inUse = new double[group.size()];
    double[] between = new double[group.size()];
    for (int i = 0; i < inUse.length; i++) {
      inUse[i] = (double) (group.get(i).lastMillis - group.get(i).firstMillis);
      between[i] = inUse[i] / (double) (group.get(i).requests - 1);
    }
    List<Double> deciles =
        Quantiles.scale(10)
            .indexes(IntStream.rangeClosed(0, 10).toArray())
            .computeInPlace(between)
            .values()
            .stream()
            .map(Popularity::seconds)
            .toList();
    return Optional.of(
        new RequestTiming(
            from, to, group.size(), deciles, seconds(Quantiles.median().computeInPlace(inUse))));
  }

  private static double seconds(double millis) {
    return Math.rint(millis) / 1000;
  }

  public static List<HeavyObject> heaviest(RequestTrace trace) {
    Comparator<CachedObject> order =
        Comparator.<CachedObject>comparingLong(object -> -object.requestedBytes)
            .thenComparingInt(object -> object.number);
    return trace.objects().stream().collect(Comparators.least(HEAVIEST, order)).stream()
        .map(object -> new HeavyObject(object.name, object.requests, object.requestedBytes))
        .toList();
  }
}
