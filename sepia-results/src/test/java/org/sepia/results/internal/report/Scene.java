package org.sepia.results.internal.report;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.sepia.protocol.Protocol;
import org.sepia.protocols.Correlate;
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

  /** Hours of which the peer has no record. */
  Scene stopped(int from, int to) {
    recorded = Arrays.stream(recorded).filter(hour -> hour < from || hour >= to).toArray();
    return this;
  }

  Scene revealing(int hour, Snapshot.Event... events) {
    keys.add(new Snapshot(hour(hour), List.of(), List.of(events)));
    return this;
  }

  Report report() {
    return new Report(
        new History(federation, members.get(0), List.of(ports(), scanners())), Detector.daily());
  }

  private JobHistory ports() {
    StoredTerms terms = terms("ports", new Sum(), Map.of("feature", "dst-port"));
    List<String> labels = List.of("port 443", "port 53");
    List<Series> series = new ArrayList<>();
    for (int port : List.of(0, 1)) {
      series.add(
          new Series(
              labels.get(port),
              Arrays.stream(recorded).mapToDouble(hour -> ours[port][hour]).toArray(),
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
                          (long) ours[port][hour],
                          (long) total(port, hour)))
              .toList();
      if (!rosters[hour].failed()) {
        snapshots.add(new Snapshot(hour(hour), bins, List.of()));
      }
    }
    return new JobHistory(terms, timeline(terms), series, snapshots);
  }

  private double total(int port, int hour) {
    return rosters[hour].failed() ? Double.NaN : ours[port][hour] + others[port][hour];
  }

  private JobHistory scanners() {
    StoredTerms terms = terms("scanners", new Correlate(), Map.of("feature", "src-ip"));
    return new JobHistory(terms, timeline(terms), List.of(), keys);
  }

  private StoredTerms terms(String job, Protocol<?> protocol, Map<String, String> settings) {
    return new StoredTerms(
        federation,
        1,
        job,
        protocol.name(),
        "",
        3600,
        settings,
        List.of(),
        SampleConclusions.shape(protocol));
  }

  private Timeline timeline(StoredTerms terms) {
    return new Timeline(
        Arrays.stream(recorded).mapToLong(hour -> hour(hour).getEpochSecond()).toArray(),
        Arrays.stream(recorded).mapToObj(hour -> rosters[hour]).toArray(Roster[]::new),
        Arrays.stream(recorded).mapToObj(hour -> terms).toArray(StoredTerms[]::new));
  }
}
