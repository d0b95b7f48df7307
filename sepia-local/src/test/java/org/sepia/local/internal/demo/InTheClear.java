package org.sepia.local.internal.demo;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.local.internal.loopback.LocalFederation;
import org.sepia.protocol.Key;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Roster;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.analysis.Timeline;

/**
 * Every network's history, with each series computed from its definition. That is quick enough to
 * repeat on many seeds, and {@link DemoWeekTest} shows that the protocols give the same.
 */
final class InTheClear {
  private static final int FOLLOWED_PORTS = 8;
  private static final String EVERYONE = "";

  private static final Edition EDITION = edition();
  private static final Map<Integer, Map<DemoNetwork, History>> PLANTED = new ConcurrentHashMap<>();

  private static Edition edition() {
    try (LocalFederation federation = LocalFederation.start(DemoWeek.plan(PlantedEvents.FLOODED))) {
      return federation.edition();
    }
  }

  private final List<Integer> windows;
  private final Roster[] rosters;

  /** By job, series, and network or {@link #EVERYONE}. */
  private final Map<String, Map<String, Map<String, double[]>>> values = new HashMap<>();

  private final ListMultimap<String, Snapshot> sightings =
      MultimapBuilder.hashKeys().arrayListValues().build();

  /** Only as the demo's viewer has them, to save time. */
  private final List<Snapshot> busiestPorts = new ArrayList<>();

  private List<Integer> followed = List.of();
  private int row;

  private InTheClear(List<Integer> windows) {
    this.windows = windows;
    rosters = new Roster[windows.size()];
  }

  static Map<DemoNetwork, History> week(DemoTraffic traffic, List<Integer> windows)
      throws BadInputException {
    InTheClear week = new InTheClear(windows);
    for (int window : windows) {
      week.add(DemoJobs.readings(traffic, window));
    }
    return Maps.toMap(List.of(DemoNetwork.values()), network -> week.history(network.peerName()));
  }

  /** The whole week with its planted events. It is made once, for several tests. */
  static Map<DemoNetwork, History> planted(int seed) {
    return PLANTED.computeIfAbsent(
        seed,
        unused -> {
          try {
            return week(new DemoTraffic(seed, true), PlantedEvents.windows());
          } catch (BadInputException e) {
            throw new IllegalStateException(e);
          }
        });
  }

  private void add(Map<String, Reading> present) {
    List<String> missing =
        DemoNetwork.peerNames().stream().filter(name -> !present.containsKey(name)).toList();
    Roster roster =
        new Roster(present.keySet().stream().sorted().toList(), missing, List.of(), null);
    // One object, as from a journal, which is far quicker to compare.
    rosters[row] = row > 0 && roster.equals(rosters[row - 1]) ? rosters[row - 1] : roster;
    vectors(present, DemoJobs.VOLUME).forEach(this::volume);
    Map<String, long[]> ports = vectors(present, DemoJobs.PORT_FLOWS);
    ports.forEach(this::ports);
    snapshot(
        requireNonNull(ports.get(EVERYONE)),
        requireNonNull(ports.get(PlantedEvents.FLOODED.peerName())));
    scanners(Maps.transformValues(present, all -> all.shared(DemoJobs.SCANNERS).events()));
    row++;
  }

  /** The sum first, then each network's own. */
  private static Map<String, long[]> vectors(Map<String, Reading> present, JobTerms job) {
    long[] sum = new long[job.layout().job().bounds().length()];
    Map<String, long[]> vectors = new LinkedHashMap<>(Map.of(EVERYONE, sum));
    present.forEach(
        (name, all) -> {
          long[] own = all.inputs().get(job.name()).values();
          Arrays.setAll(sum, i -> sum[i] + own[i]);
          vectors.put(name, own);
        });
    return vectors;
  }

  private void volume(String who, long[] counters) {
    List<String> labels = DemoJobs.VOLUME.layout().job().bounds().labels();
    for (int i = 0; i < counters.length; i++) {
      put(DemoJobs.VOLUME, labels.get(i), who, counters[i]);
    }
  }

  private void ports(String who, long[] bins) {
    if (followed.isEmpty()) {
      followed = busiest(bins, FOLLOWED_PORTS).toList();
    }
    long total = 0;
    long squares = 0;
    long distinct = 0;
    long other = 0;
    for (int port = 0; port < bins.length; port++) {
      total += bins[port];
      squares += bins[port] * bins[port];
      distinct += Long.signum(bins[port]);
      other = bins[port] > other && !followed.contains(port) ? bins[port] : other;
    }
    put(DemoJobs.PORT_FLOWS, Series.TOTAL, who, total);
    put(DemoJobs.PORT_FLOWS, Series.BUSIEST_OTHER, who, other);
    followed.forEach(port -> put(DemoJobs.PORT_FLOWS, "port " + port, who, bins[port]));
    put(DemoJobs.DISTINCT, "distinct", who, distinct);
    put(DemoJobs.ENTROPY, "entropy", who, 1 - (double) squares / total / total);
  }

  private static Stream<Integer> busiest(long[] bins, int most) {
    return IntStream.range(0, bins.length)
        .filter(port -> bins[port] > 0)
        .boxed()
        .collect(
            Comparators.least(
                most,
                Comparator.comparingLong((Integer port) -> -bins[port])
                    .thenComparing(port -> port)))
        .stream();
  }

  private void snapshot(long[] all, long[] ours) {
    List<Snapshot.Bin> bins =
        Stream.concat(busiest(all, Snapshot.AGGREGATE_BINS), busiest(ours, Snapshot.LOCAL_BINS))
            .distinct()
            .sorted(Comparator.comparingLong(port -> -all[port]))
            .map(port -> new Snapshot.Bin(port, "port " + port, ours[port], all[port]))
            .toList();
    busiestPorts.add(new Snapshot(PlantedEvents.start(row), bins, List.of()));
  }

  private void scanners(Map<String, Map<Key, Long>> probes) {
    ListMultimap<Key, Long> reports = MultimapBuilder.treeKeys().arrayListValues().build();
    probes.values().forEach(own -> own.forEach(reports::put));
    Map<Key, Collection<Long>> revealed =
        Map.copyOf(Maps.filterValues(reports.asMap(), all -> all.size() >= DemoJobs.MIN_PEERS));
    put(DemoJobs.SCANNERS, Series.EVENTS, EVERYONE, revealed.size());
    probes.forEach(
        (who, own) -> {
          List<Snapshot.Event> events = new ArrayList<>();
          revealed.forEach((key, all) -> events.add(event(key, all, own.get(key))));
          put(
              DemoJobs.SCANNERS,
              Series.EVENTS,
              who,
              events.stream().filter(Snapshot.Event::ours).count());
          if (!events.isEmpty()) {
            sightings.put(who, new Snapshot(PlantedEvents.start(row), List.of(), events));
          }
        });
  }

  private static Snapshot.Event event(Key key, Collection<Long> all, @Nullable Long ours) {
    return new Snapshot.Event(
        key.toString(), all.size(), all.stream().mapToLong(Long::longValue).sum(), null, ours);
  }

  private void put(JobTerms job, String series, String who, Number value) {
    values
            .computeIfAbsent(job.name(), unused -> new LinkedHashMap<>())
            .computeIfAbsent(series, unused -> new HashMap<>())
            .computeIfAbsent(
                who, unused -> windows.stream().mapToDouble(window -> Double.NaN).toArray())[row] =
        value.doubleValue();
  }

  private History history(String self) {
    long[] starts =
        IntStream.range(0, windows.size())
            .mapToLong(window -> PlantedEvents.start(window).getEpochSecond())
            .toArray();
    List<JobHistory> jobs = new ArrayList<>();
    for (JobTerms job : DemoJobs.HOURLY) {
      StoredTerms[] terms = new StoredTerms[starts.length];
      Arrays.fill(terms, StoredTerms.of(EDITION, job));
      List<Series> series = new ArrayList<>();
      requireNonNull(values.get(job.name()))
          .forEach(
              (name, views) ->
                  series.add(
                      new Series(
                          name,
                          requireNonNull(views.get(self)),
                          requireNonNull(views.get(EVERYONE)))));
      jobs.add(
          new JobHistory(
              terms[0],
              new Timeline(starts, rosters, terms),
              series,
              job.equals(DemoJobs.SCANNERS)
                  ? sightings.get(self)
                  : job.equals(DemoJobs.PORT_FLOWS) && self.equals(PlantedEvents.FLOODED.peerName())
                      ? busiestPorts
                      : List.of()));
    }
    jobs.sort(Comparator.comparing(JobHistory::name));
    return new History(EDITION.name(), self, jobs);
  }
}
