package org.sepia.local.internal.demo;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.results.internal.analysis.Anomaly;
import org.sepia.results.internal.analysis.Anomaly.Scope;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Findings;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.Notice;
import org.sepia.results.internal.analysis.Snapshot;

/** What the detectors make of the planted events. Prints the figures of docs/demo.md. */
class PlantedEventsTest {
  private static final int SEEDS = Integer.getInteger("sepia.seeds", 3);
  private static final String UDP = "flows_udp_in";
  private static final List<Map<DemoNetwork, History>> WEEKS = new ArrayList<>();

  private static final List<DemoNetwork> AFFECTED =
      Arrays.stream(DemoNetwork.values())
          .filter(network -> network != PlantedEvents.UNTOUCHED)
          .toList();

  /** What a detector finds in one seed's week. */
  private record Found(Map<DemoNetwork, Findings> findings) {
    List<Anomaly> during(PlantedEvents.Hours hours, DemoNetwork network) {
      return requireNonNull(findings.get(network)).anomalies().stream()
          .filter(anomaly -> anomaly.start().isBefore(PlantedEvents.start(hours.end())))
          .filter(anomaly -> anomaly.end().isAfter(PlantedEvents.start(hours.first())))
          .toList();
    }

    Stream<Anomaly> udp(DemoNetwork network) {
      return during(PlantedEvents.OUTAGE, network).stream()
          .filter(anomaly -> anomaly.series().equals(UDP));
    }

    /** The hours until the aggregate's UDP flows show the outage. */
    long delay() {
      Anomaly first =
          udp(PlantedEvents.UNTOUCHED)
              .filter(anomaly -> anomaly.aggregate() != null)
              .findFirst()
              .orElseThrow();
      return Duration.between(
              PlantedEvents.start(PlantedEvents.OUTAGE.first()),
              requireNonNull(first.aggregate()).start())
          .toHours();
    }

    /** The hours by which the aggregate's UDP flows warned a network, if its own show it at all. */
    Stream<Long> lead(DemoNetwork network) {
      return udp(network)
          .filter(anomaly -> anomaly.scope() == Scope.BOTH)
          .map(anomaly -> anomaly.lead().toHours())
          .limit(1);
    }
  }

  @BeforeAll
  static void generate() {
    for (int seed = 1; seed <= SEEDS; seed++) {
      WEEKS.add(InTheClear.planted(seed));
    }
  }

  static Stream<Detector> detectors() {
    return Stream.of(Detector.daily(), Detector.paper());
  }

  private static List<Found> found(Detector detector) {
    return WEEKS.stream()
        .map(
            week ->
                new Found(
                    Maps.toMap(
                        week.keySet(),
                        network -> Findings.of(requireNonNull(week.get(network)), detector))))
        .toList();
  }

  private static <T> double share(String what, List<T> cases, Predicate<T> holds) {
    long count = cases.stream().filter(holds).count();
    System.out.println(what + ": " + count + " of " + cases.size());
    return (double) count / cases.size();
  }

  @ParameterizedTest
  @MethodSource("detectors")
  void theFloodIsLocalOnly(Detector detector) {
    Predicate<Found> classed =
        week ->
            week.during(PlantedEvents.FLOOD, PlantedEvents.FLOODED).stream()
                .anyMatch(
                    anomaly ->
                        anomaly.series().equals("flows_tcp_in")
                            && anomaly.scope() == Scope.LOCAL_ONLY);
    assertThat(share(detector + ", flood local only", found(detector), classed)).isEqualTo(1);
  }

  @ParameterizedTest
  @MethodSource("detectors")
  void theOutageIsGlobalOnlyAtTheUntouchedNetwork(Detector detector) {
    Predicate<Found> classed =
        week ->
            week.udp(PlantedEvents.UNTOUCHED)
                .map(Anomaly::scope)
                .distinct()
                .toList()
                .equals(List.of(Scope.GLOBAL_ONLY));
    assertThat(share(detector + ", outage global only", found(detector), classed))
        .isGreaterThan(0.9);
  }

  @ParameterizedTest
  @MethodSource("detectors")
  void theOutageIsInBothViewsAtTheOthers(Detector detector) {
    List<List<Anomaly>> views =
        found(detector).stream()
            .flatMap(
                week ->
                    AFFECTED.stream().map(network -> week.during(PlantedEvents.OUTAGE, network)))
            .toList();
    Predicate<Anomaly> both = anomaly -> anomaly.scope() == Scope.BOTH;
    Predicate<Anomaly> inUdp = both.and(anomaly -> anomaly.series().equals(UDP));
    assertThat(
            share(
                detector + ", outage in both views of any series",
                views,
                all -> all.stream().anyMatch(both)))
        .isGreaterThan(0.9);
    assertThat(
            share(
                detector + ", outage in both views of " + UDP,
                views,
                all -> all.stream().anyMatch(inUdp)))
        .isGreaterThan(0.6);
  }

  @ParameterizedTest
  @MethodSource("detectors")
  void theAggregateWarnsTheNetworksThatTheOutageReachesLate(Detector detector) {
    List<Found> weeks = found(detector);
    List<Long> delays = weeks.stream().map(Found::delay).toList();
    System.out.println(
        detector
            + ", median hours until the aggregate shows it: "
            + Quantiles.median().compute(delays));
    List<Long> late = new ArrayList<>();
    for (DemoNetwork network : AFFECTED) {
      List<Long> leads = weeks.stream().flatMap(week -> week.lead(network)).toList();
      if (PlantedEvents.lag(network) > 0 && !leads.isEmpty()) {
        System.out.println(
            detector
                + ", "
                + network
                + " lags "
                + PlantedEvents.lag(network)
                + ", median lead "
                + Quantiles.median().compute(leads)
                + " in "
                + leads.size()
                + " weeks");
        late.addAll(leads);
      }
    }
    assertThat(share(detector + ", late networks warned", late, lead -> lead > 0))
        .isGreaterThan(0.6);
  }

  @Test
  void theDefaultDetectorStatesEachLateNetworksLead() {
    for (Found week : found(Detector.daily())) {
      assertThat(week.delay()).isBetween(0L, 2L);
      for (DemoNetwork network : AFFECTED) {
        assertThat(week.udp(network).filter(anomaly -> anomaly.scope() == Scope.BOTH))
            .allSatisfy(
                anomaly ->
                    assertThat(anomaly.lead().toHours())
                        .isGreaterThanOrEqualTo(PlantedEvents.lag(network) - week.delay()));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("detectors")
  void theLargestNetworksAbsenceIsANotice(Detector detector) {
    List<Found> weeks = found(detector);
    for (Found week : weeks) {
      assertThat(requireNonNull(week.findings().get(PlantedEvents.FLOODED)).notices())
          .hasSameSizeAs(DemoJobs.HOURLY)
          .allMatch(notice -> notice.kind() == Notice.Kind.ROSTER)
          .allMatch(
              notice -> notice.start().equals(PlantedEvents.start(PlantedEvents.ABSENCE.first())))
          .allMatch(
              notice -> notice.end().equals(PlantedEvents.start(PlantedEvents.ABSENCE.end())));
    }
    PlantedEvents.Hours untilTheOutage =
        new PlantedEvents.Hours(PlantedEvents.ABSENCE.first(), PlantedEvents.OUTAGE.first());
    Predicate<Found> calm =
        week ->
            week.during(untilTheOutage, PlantedEvents.FLOODED).stream()
                .allMatch(anomaly -> anomaly.aggregate() == null);
    assertThat(share(detector + ", absence without an anomaly", weeks, calm)).isGreaterThan(0.6);
  }

  @Test
  void theScannerIsRevealed() {
    List<List<String>> revealed =
        WEEKS.stream()
            .map(
                week ->
                    requireNonNull(week.get(PlantedEvents.FLOODED))
                        .job(DemoJobs.SCANNERS.name())
                        .orElseThrow())
            .map(
                job ->
                    job.snapshots().stream()
                        .flatMap(hour -> hour.events().stream())
                        .map(Snapshot.Event::key)
                        .distinct()
                        .toList())
            .toList();
    assertThat(
            share(
                "the scanner and no other source",
                revealed,
                List.of(PlantedEvents.SCANNER.toString())::equals))
        .isGreaterThan(0.9);
  }

  @Test
  void theSummaryTellsThePlot() {
    assertThat(tell(WEEKS.get(0).get(PlantedEvents.FLOODED)))
        .containsSubsequence(
            "generated",
            "Fri 09:00 to Fri 13:00  Just us.",
            "Fri 16:00 to Fri 21:00  A change of roster",
            "Everyone, and us too. The aggregate showed it",
            "A common scanner: " + PlantedEvents.SCANNER);
  }

  @Test
  void theSummaryFollowsTheResultsAndNotThePlot() throws BadInputException {
    assertThat(tell(WEEKS.get(0).get(PlantedEvents.UNTOUCHED)))
        .contains("The others, but not us.")
        .doesNotContain("Just us.", "us too");
    assertThat(
            tell(
                InTheClear.week(new DemoTraffic(1, false), PlantedEvents.windows())
                    .get(PlantedEvents.FLOODED)))
        .endsWith("Nothing unusual.\n");
  }

  private static String tell(History history) {
    return DemoSummary.tell(history, history.jobs().size());
  }
}
