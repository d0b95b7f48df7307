package org.sepia.results.internal.report;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.protocol.Protocol;
import org.sepia.protocols.Correlate;
import org.sepia.protocols.Distinct;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Roster;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.analysis.Timeline;
import org.sepia.results.internal.store.SampleConclusions;

/** Ten generated days of hourly windows on two ports, quiet until a test plants something. */
final class Scene {
  static final Instant START = Instant.parse("2026-03-02T00:00:00Z");
  static final int HOURS = 240;

  /** By port, 443 and then 53, and by hour. */
  private final double[][] ours = new double[2][HOURS];

  private final double[][] others = new double[2][HOURS];

  private final Roster[] rosters = new Roster[HOURS];
  private final List<Snapshot> keys = new ArrayList<>();
  private final String federation;
  private final List<String> members;
  private final List<JobHistory> more = new ArrayList<>();
  private final Set<Integer> blind = new HashSet<>();
  private int[] recorded = IntStream.range(0, HOURS).toArray();

  Scene() {
    this("test", List.of("us", "b", "c", "d"));
  }

  /** The first member is the one whose report it is. */
  Scene(String federation, List<String> members) {
    this.federation = federation;
    this.members = members;
    Arrays.fill(rosters, new Roster(members, List.of(), List.of(), null));
    Random noise = new Random(1);
    for (int hour = 0; hour < HOURS; hour++) {
      double cycle = 2 + Math.sin(2 * Math.PI * hour / 24);
      for (int port = 0; port < 2; port++) {
        ours[port][hour] =
            Math.rint((port == 0 ? 3000 : 1000) * cycle * (1 + 0.02 * noise.nextDouble()));
        others[port][hour] = Math.rint(500_000 * cycle * (1 + 0.02 * noise.nextDouble()));
      }
    }
  }

  static Instant hour(int hour) {
    return START.plus(Duration.ofHours(hour));
  }

  /** Multiplies our flows to port 53 in some hours. */
  Scene ours(int from, int to, double factor) {
    IntStream.range(from, to).forEach(hour -> ours[1][hour] *= factor);
    return this;
  }

  Scene others(int from, int to, double factor) {
    IntStream.range(from, to).forEach(hour -> others[1][hour] *= factor);
    return this;
  }

  Scene failing(int hour, String reason) {
    rosters[hour] = new Roster(List.of(), List.of(), List.of(), reason);
    return this;
  }

  Scene without(String member, int from, int to) {
    List<String> inputs = members.stream().filter(name -> !name.equals(member)).toList();
    Arrays.fill(rosters, from, to, new Roster(inputs, List.of(member), List.of(), null));
    return this;
  }

  /** Hours for which we have no values of our own. */
  Scene blind(int from, int to) {
    IntStream.range(from, to).forEach(blind::add);
    return without(members.get(0), from, to);
  }

  Scene joining(String member, int hour) {
    List<String> before = members.stream().filter(name -> !name.equals(member)).toList();
    Arrays.fill(rosters, 0, hour, new Roster(before, List.of(), List.of(), null));
    return this;
  }

  /** Adds a count of distinct sources, which has a result every few hours until some hour. */
  Scene distinct(int every, int until, IntToDoubleFunction local, IntToDoubleFunction aggregate) {
    StoredTerms terms = terms("sources", new Distinct(), Map.of("feature", "src-ip"), every);
    int[] hours =
        IntStream.iterate(0, hour -> hour + every <= until, hour -> hour + every).toArray();
    Series series =
        new Series(
            "distinct",
            Arrays.stream(hours).mapToDouble(local).toArray(),
            Arrays.stream(hours).mapToDouble(aggregate).toArray());
    more.add(new JobHistory(terms, timeline(terms, hours), List.of(series), List.of()));
    return this;
  }

  /** Hours of which the peer has no record. */
  Scene stopped(int from, int to) {
    recorded = Arrays.stream(recorded).filter(hour -> hour < from || hour >= to).toArray();
    return this;
  }

  Scene revealing(int hour, Snapshot.Event... events) {
    keys.add(new Snapshot(hour(hour), List.of(), List.of(events)));
    return this;
  }

  History history() {
    return new History(
        federation,
        members.get(0),
        Stream.concat(Stream.of(ports(), scanners()), more.stream()).toList());
  }

  Report report() {
    return new Report(history(), Detector.daily());
  }

  private JobHistory ports() {
    StoredTerms terms = terms("ports", new Sum(), Map.of("feature", "dst-port"), 1);
    List<String> labels = List.of("port 443", "port 53");
    List<Series> series = new ArrayList<>();
    for (int port : List.of(0, 1)) {
      series.add(
          new Series(
              labels.get(port),
              Arrays.stream(recorded)
                  .mapToDouble(hour -> blind.contains(hour) ? Double.NaN : ours[port][hour])
                  .toArray(),
              Arrays.stream(recorded).mapToDouble(hour -> total(port, hour)).toArray()));
    }
    List<Snapshot> snapshots = new ArrayList<>();
    for (int hour : recorded) {
      List<Snapshot.Bin> bins =
          IntStream.of(0, 1)
              .mapToObj(
                  port ->
                      new Snapshot.Bin(
                          port,
                          labels.get(port),
                          blind.contains(hour) ? null : (long) ours[port][hour],
                          (long) total(port, hour)))
              .toList();
      if (!rosters[hour].failed()) {
        snapshots.add(new Snapshot(hour(hour), bins, List.of()));
      }
    }
    return new JobHistory(terms, timeline(terms, recorded), series, snapshots);
  }

  private double total(int port, int hour) {
    return rosters[hour].failed() ? Double.NaN : ours[port][hour] + others[port][hour];
  }

  private JobHistory scanners() {
    StoredTerms terms =
        terms(
            "scanners", new Correlate(), Map.of("feature", "src-ip", "options.min-peers", "3"), 1);
    return new JobHistory(terms, timeline(terms, recorded), List.of(), keys);
  }

  private StoredTerms terms(
      String job, Protocol<?> protocol, Map<String, String> settings, int hours) {
    return new StoredTerms(
        federation,
        1,
        job,
        protocol.name(),
        "",
        3600L * hours,
        settings,
        List.of(),
        SampleConclusions.shape(protocol));
  }

  private Timeline timeline(StoredTerms terms, int[] hours) {
    return new Timeline(
        Arrays.stream(hours).mapToLong(hour -> hour(hour).getEpochSecond()).toArray(),
        Arrays.stream(hours).mapToObj(hour -> rosters[hour]).toArray(Roster[]::new),
        Arrays.stream(hours).mapToObj(hour -> terms).toArray(StoredTerms[]::new));
  }
}
