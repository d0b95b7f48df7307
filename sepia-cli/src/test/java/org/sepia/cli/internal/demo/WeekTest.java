package org.sepia.cli.internal.demo;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.inputpeer.internal.analysis.History;
import org.sepia.inputpeer.internal.analysis.Terms;
import org.sepia.local.internal.demo.Plot;
import org.sepia.local.internal.demo.Traffic;

class WeekTest {
  @Test
  void theProtocolsGiveTheHistoryThatTheDefinitionsDo() throws BadInputException {
    Traffic traffic = new Traffic(1, true);
    List<Integer> windows =
        List.of(
            0,
            Plot.FLOOD.first(),
            Plot.ABSENCE.first(),
            Plot.OUTAGE.first() + 24,
            Plot.SCAN.first());
    List<Integer> progress = new ArrayList<>();

    History overTls = Week.run(traffic, Plot.FLOODED, windows, progress::add).history();

    History clear = requireNonNull(InTheClear.week(traffic, windows).get(Plot.FLOODED));
    assertThat(overTls)
        .usingRecursiveComparison()
        .ignoringFields("jobs.snapshots")
        .withEqualsForType(Terms::equals, Terms.class)
        .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-9, Double.class)
        .isEqualTo(clear);
    String scanners = DemoJobs.SCANNERS.name();
    assertThat(overTls.job(scanners).orElseThrow().snapshots())
        .isNotEmpty()
        .isEqualTo(clear.job(scanners).orElseThrow().snapshots());
    assertThat(progress).containsExactly(1, 2, 3, 4, 5);
  }
}
