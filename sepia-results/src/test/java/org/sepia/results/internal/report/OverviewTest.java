package org.sepia.results.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.results.internal.report.Scene.HOURS;
import static org.sepia.results.internal.report.Scene.hour;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.results.internal.store.Span;

/** The sentences that the page opens with. */
class OverviewTest {
  private static List<String> summary(Scene scene) {
    return scene.report().write().summary();
  }

  @Test
  void quietDaysNeedNoAttention() {
    assertThat(
            summary(
                new Scene()
                    .failing(100, "too few inputs")
                    .without("c", 150, 160)
                    .stopped(170, 180)))
        .containsExactly("No anomaly in the latest result, of 2026-03-11 23:00 UTC.");
  }

  @ParameterizedTest
  @CsvSource({
    "3, 1, 'Just us: flows for port 53 up'",
    "0.2, 1, 'Just us: flows for port 53 down'",
    "1, 3, 'Others, not us: flows for port 53 up'",
    "3, 3, 'Everyone, including us: flows for port 53 up'",
    // Large enough to move the total, which is still no sign of trouble elsewhere.
    "2000, 1, 'Just us: flows for port 53 up'"
  })
  void anIncidentSaysWhomItReached(double ours, double others, String heading) {
    assertThat(summary(new Scene().ours(200, 204, ours).others(200, 204, others)))
        .hasSize(2)
        .endsWith("- " + heading + ". From 2026-03-10 08:00 UTC, for 4 h.");
  }

  @Test
  void whatIsGoingOnComesBeforeSomethingLargerThatIsOver() {
    List<String> summary = summary(new Scene().others(200, 210, 9).ours(HOURS - 3, HOURS, 5));
    assertThat(summary.get(0)).startsWith("Going on in the latest result: 1 incident just for us.");
    assertThat(summary.get(1)).contains("Just us", "3 h so far");
    assertThat(summary.get(2)).contains("Others, not us");
  }

  @Test
  void aSpanIsJudgedByWhatCameBeforeIt() {
    Report report = new Scene().others(100, 104, 3).ours(200, 204, 3).report();
    assertThat(report.within(new Span(hour(199), hour(210))).write().summary())
        .hasSize(2)
        .anyMatch(line -> line.contains("Just us"));
    assertThat(report.within(new Span(hour(HOURS), Instant.MAX)).write().summary().get(0))
        .startsWith("No window has ended");
  }

  @Test
  void aDetectorThatIsLearningGivesNoAllClear() {
    assertThat(summary(new Scene().stopped(10, HOURS)).get(0))
        .startsWith("Nothing can be judged yet.")
        .contains("needs 1 day", "the job ports");
  }

  @Test
  void aReasonToDoubtThePictureIsNamed() {
    assertThat(summary(new Scene().failing(HOURS - 1, "too few inputs")))
        .contains("The latest window has no result for the jobs ports, scanners: too few inputs.");
    assertThat(summary(new Scene().without("us", HOURS - 1, HOURS)).get(1))
        .startsWith("We are not in the latest result");
    assertThat(new Scene().report().madeAt(hour(HOURS + 30)).write().summary().get(1))
        .startsWith("The latest window ended 1 day 6 h before");
    assertThat(new Scene().report().madeAt(hour(HOURS + 1)).write().summary()).hasSize(1);
  }
}
