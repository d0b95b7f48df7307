package org.sepia.local.internal.demo;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.filter.FlowFilter;
import org.sepia.federation.internal.edition.JobScope;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.summary.Count;
import org.sepia.inputpeer.internal.summary.Feature;
import org.sepia.inputpeer.internal.summary.Settings;
import org.sepia.inputpeer.internal.summary.TrafficSummary;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Protocol;
import org.sepia.protocols.Ask;
import org.sepia.protocols.Correlate;
import org.sepia.protocols.Distinct;
import org.sepia.protocols.Entropy;
import org.sepia.protocols.Sum;

/**
 * What the demo's federation computes. The bounds are tight and never clip, to keep the demo short.
 */
final class DemoJobs {
  static final String DATA = "flows";
  static final int MIN_PEERS = 6;

  private static final long MOST_FLOWS = (1 << 24) - 1;

  private static final Job OF_PORTS = job(Bounds.vector(DemoTraffic.PORTS, MOST_FLOWS));

  private static final Map<String, String> BY_PORT = Map.of("feature", "dst-port");

  private static final List<String> COUNTERS = counters();

  static final JobTerms VOLUME =
      terms(
          "volume",
          new Sum(),
          job(Bounds.vector(COUNTERS, (1L << 48) - 1)),
          Map.of("feature", "volume"));

  private static final Map<String, String> PROBES =
      Map.of(
          "feature", "src-ip", "filter", "proto tcp and dst port 23 and flags S and not flags A");
  private static final KeyFormat IPV4 = new KeyFormat(Set.of(Key.Kind.IPV4), 32);
  private static final Duration WEEK = Duration.ofDays(7);

  /** Room for all the sources that probe one network in a week. */
  private static final Bounds SOURCES = Bounds.events(32, 1 << 20, IPV4);

  static final JobTerms SCANNERS =
      terms(
          "scanners",
          new Correlate(),
          job(Bounds.events(5, 4095, IPV4))
              .with(Correlate.MIN_PEERS, MIN_PEERS)
              .with(Correlate.WEIGHTS, 1),
          PROBES);
  static final JobTerms SLOW_SCANNERS =
      lookingBack(
          "slow-scanners",
          new Correlate(),
          job(SOURCES).with(Correlate.MIN_PEERS, MIN_PEERS).with(Correlate.WEIGHTS, 0),
          new JobScope(Duration.ofHours(8), WEEK, List.of(), List.of(), null, 0, true, 8));
  static final JobTerms SEEN =
      lookingBack(
          "seen",
          new Ask(),
          job(SOURCES).with(Ask.MAX_KEYS, 32),
          new JobScope(null, WEEK, List.of(), List.of(), null, 24, true, 1));

  static final JobTerms PORT_FLOWS = terms("ports", new Sum(), OF_PORTS, BY_PORT);
  static final JobTerms ENTROPY = terms("port-entropy", new Entropy(), OF_PORTS, BY_PORT);
  static final JobTerms DISTINCT = terms("distinct-ports", new Distinct(), OF_PORTS, BY_PORT);

  static final List<JobTerms> HOURLY = List.of(VOLUME, PORT_FLOWS, ENTROPY, DISTINCT, SCANNERS);
  static final List<JobTerms> ALL =
      Stream.concat(HOURLY.stream(), Stream.of(SLOW_SCANNERS, SEEN)).toList();

  private DemoJobs() {}

  /** Each present network's input to each job in one window, by the network's name. */
  static Map<String, Reading> readings(DemoTraffic traffic, int window) throws BadInputException {
    Map<String, Reading> present = new LinkedHashMap<>();
    for (DemoNetwork network : DemoNetwork.values()) {
      if (traffic.isPresent(network, window)) {
        present.put(network.peerName(), Reading.of(inputs(traffic, network, window)));
      }
    }
    return present;
  }

  private static Map<String, Input> inputs(DemoTraffic traffic, DemoNetwork network, int window)
      throws BadInputException {
    TrafficSummary volume = summary(VOLUME, network, Input.Kind.VECTOR);
    TrafficSummary probes = summary(SCANNERS, network, Input.Kind.EVENTS);
    // As events, since a summary's own histogram has all 65,536 ports.
    TrafficSummary ports = summary(PORT_FLOWS, network, Input.Kind.EVENTS);
    traffic.generate(
        network,
        window,
        flow -> {
          volume.add(flow);
          probes.add(flow);
          ports.add(flow);
        });
    String name = network.peerName();
    Input byPort = ports.finish(name).input();
    long[] bins = new long[DemoTraffic.PORTS];
    byPort.events().forEach((port, flows) -> bins[port.value().intValue()] = flows);
    Input histogram = Input.vector(bins);
    Input sources = probes.finish(name).input();
    return Map.of(
        VOLUME.name(),
        volume.finish(name).input(),
        SCANNERS.name(),
        sources,
        SLOW_SCANNERS.name(),
        sources,
        SEEN.name(),
        sources,
        PORT_FLOWS.name(),
        histogram,
        ENTROPY.name(),
        histogram,
        DISTINCT.name(),
        histogram);
  }

  private static TrafficSummary summary(JobTerms job, DemoNetwork network, Input.Kind kind)
      throws BadInputException {
    Feature feature = Feature.parse(requireNonNull(job.summary().get("feature")));
    String expression = job.summary().get("filter");
    FlowFilter filter = expression == null ? null : FlowFilter.parse(expression);
    return new TrafficSummary(
        new Settings(feature, Count.FLOWS, filter, network.ownPrefixes()), kind);
  }

  private static List<String> counters() {
    try {
      Settings volume = new Settings(Feature.parse("volume"), Count.FLOWS, null, List.of());
      return new TrafficSummary(volume, Input.Kind.VECTOR).finish("").labels();
    } catch (BadInputException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Job job(Bounds bounds) {
    return Job.of(DemoNetwork.values().length, bounds).withClipping(false);
  }

  /** It clips, since the results must be able to say that a history is incomplete. */
  private static JobTerms lookingBack(String name, Protocol<?> protocol, Job job, JobScope scope) {
    return new JobTerms(
        name,
        DATA,
        new Layout(protocol, job.withClipping(true)),
        ImmutableSortedMap.copyOf(PROBES),
        scope);
  }

  private static JobTerms terms(
      String name, Protocol<?> protocol, Job job, Map<String, String> summary) {
    return new JobTerms(name, DATA, new Layout(protocol, job), ImmutableSortedMap.copyOf(summary));
  }
}
