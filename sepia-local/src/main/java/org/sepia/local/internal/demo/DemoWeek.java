package org.sepia.local.internal.demo;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.local.internal.loopback.LocalFederation;
import org.sepia.protocol.Key;
import org.sepia.results.internal.analysis.History;

/**
 * The demo's windows as one member saw them: its input peer's history, with its own values and the
 * results that it received.
 *
 * @param answer to the question that it asked at the end: who else has seen the sources that probed
 *     it?
 */
public record DemoWeek(Edition edition, History history, DemoAnswer answer) {
  private static final Timing TIMING =
      new Timing(
          PlantedEvents.WINDOW, Duration.ofMinutes(10), Duration.ofHours(12), Duration.ofDays(7));

  /**
   * Runs the traffic of these hours through a local federation, as consecutive windows.
   *
   * @param done is told how many windows have ended
   */
  public static DemoWeek run(
      DemoTraffic traffic, DemoNetwork viewer, List<Integer> hours, IntConsumer done)
      throws BadInputException {
    try (LocalFederation federation = LocalFederation.start(plan(viewer))) {
      int ended = 0;
      Set<Key> probing = new HashSet<>();
      for (int hour : hours) {
        Map<String, Reading> readings = DemoJobs.readings(traffic, hour);
        Optional.ofNullable(readings.get(viewer.peerName()))
            .ifPresent(own -> probing.addAll(own.input(DemoJobs.SEEN).events().keySet()));
        federation.compute(readings);
        done.accept(++ended);
      }
      DemoAnswer answer =
          new DemoAnswer(federation.ask(viewer.peerName(), DemoJobs.SEEN.name(), probing));
      return new DemoWeek(federation.edition(), federation.history(viewer.peerName()), answer);
    }
  }

  static LocalFederation.Plan plan(DemoNetwork viewer) {
    return new LocalFederation.Plan(
        "generated-demo",
        3,
        1,
        DemoNetwork.peerNames().stream().sorted().toList(),
        Set.of(viewer.peerName()),
        PlantedEvents.START,
        TIMING,
        DemoJobs.ALL,
        Duration.ZERO);
  }
}
