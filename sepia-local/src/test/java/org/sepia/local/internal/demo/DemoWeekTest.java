package org.sepia.local.internal.demo;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.StoredTerms;

class DemoWeekTest {
  @Test
  void theProtocolsGiveTheHistoryThatTheDefinitionsDo() throws BadInputException {
    DemoTraffic traffic = new DemoTraffic(1, true);
    List<Integer> windows =
        List.of(
            0,
            7,
            14,
            PlantedEvents.PROBE,
            PlantedEvents.FLOOD.first(),
            PlantedEvents.ABSENCE.first(),
            PlantedEvents.OUTAGE.first() + 24,
            PlantedEvents.SCAN.first());
    List<Integer> progress = new ArrayList<>();

    DemoWeek week = DemoWeek.run(traffic, PlantedEvents.FLOODED, windows, progress::add);
    History all = week.history();
    History overTls =
        new History(
            all.federation(),
            all.self(),
            all.jobs().stream()
                .filter(job -> !job.name().equals(DemoJobs.SLOW_SCANNERS.name()))
                .toList());

    History clear = requireNonNull(InTheClear.week(traffic, windows).get(PlantedEvents.FLOODED));
    assertThat(overTls)
        .usingRecursiveComparison()
        .ignoringFields("jobs.snapshots")
        .withEqualsForType(StoredTerms::equals, StoredTerms.class)
        .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-9, Double.class)
        .isEqualTo(clear);
    for (String job : List.of(DemoJobs.SCANNERS.name(), DemoJobs.PORT_FLOWS.name())) {
      assertThat(overTls.job(job).orElseThrow().snapshots())
          .isNotEmpty()
          .isEqualTo(clear.job(job).orElseThrow().snapshots());
    }
    assertThat(progress).containsExactly(1, 2, 3, 4, 5, 6, 7, 8);

    // The slow scanner is at another network in six of these hours, and the prober at two others.
    assertThat(DemoSummary.tell(week))
        .containsOnlyOnce("A slow scanner")
        .containsSubsequence(
            "A slow scanner: " + PlantedEvents.SLOW_SCANNER,
            "6 networks had seen it",
            "We asked",
            PlantedEvents.PROBER + " by 2");
  }
}
