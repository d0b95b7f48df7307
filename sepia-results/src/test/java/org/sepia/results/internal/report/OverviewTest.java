package org.sepia.results.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.results.internal.report.Scene.HOURS;
import static org.sepia.results.internal.report.Scene.hour;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Findings;
import org.sepia.results.internal.analysis.Snapshot.Event;
import org.sepia.results.internal.store.Span;

/** The sentences that the page opens with. */
class OverviewTest {
  private static List<String> summary(Scene scene) {
    return scene.report().write().summary();
  }

  private static String card(Scene scene) {
    return summary(scene).stream().filter(line -> line.startsWith("- ")).findFirst().orElseThrow();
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
        .contains("needs about 1 day 12 h", "the job ports");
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

  @Test
  void eachSideHasItsOwnStartAndEnd() {
    Scene scene = new Scene().others(214, 218, 3).ours(214, HOURS, 4);

    assertThat(summary(scene).get(0))
        .startsWith("Going on in the latest result: 1 incident just for us.");
    assertThat(card(scene))
        .contains(
            "Just us now",
            "Us: unusual since 2026-03-10 22:00 UTC, 1 day 2 h so far.",
            "Everyone together: unusual from 2026-03-10 23:00 UTC to 2026-03-11 02:00 UTC. Back to normal.");
    assertThat(card(new Scene().others(214, HOURS, 3).ours(214, 218, 4)))
        .contains("Others, no longer us");
  }

  @Test
  void aTotalThatOnlyWeStillHoldUpIsNoSignOfTheOthers() {
    assertThat(card(new Scene().others(210, 218, 3).ours(214, HOURS, 2000)))
        .startsWith("- Just us now: flows for port 53 up. Since 2026-03-10 22:00 UTC");
  }

  @Test
  void aCountThatOthersMayShareIsNeverSaidToBeJustOurs() {
    IntToDoubleFunction raised = hour -> hour >= 236 ? 9000 : 1000;
    IntToDoubleFunction higher = hour -> 5 * raised.applyAsDouble(hour);

    assertThat(card(new Scene().distinct(1, HOURS, raised, raised)))
        .startsWith("- Us, perhaps others");
    assertThat(card(new Scene().distinct(1, HOURS, raised, higher)))
        .startsWith("- Everyone, including us");
  }

  @Test
  void aSideIsNotSparedWhileAnotherIncidentHasIt() {
    List<String> summary =
        summary(
            new Scene()
                .others(220, HOURS, 3)
                .distinct(1, HOURS, hour -> hour >= 238 ? 9000 : 1000, hour -> 50_000));

    assertThat(summary.get(0))
        .contains("1 incident for us and perhaps others, 1 for others and perhaps us");
    assertThat(summary.get(1))
        .contains(
            "Us: normal throughout in this series. Another incident has source address distinct count up");
  }

  @Test
  void nothingIsSaidOfValuesThatWeLack() {
    List<String> summary = summary(new Scene().others(236, HOURS, 3).blind(230, HOURS));

    assertThat(summary.get(0))
        .contains("for others and perhaps us", "no values of our own for the job ports");
    assertThat(summary.get(2)).contains("Us: not known (no values).");
    assertThat(summary(new Scene().blind(230, HOURS)).get(0))
        .startsWith("Only part of the latest result");
  }

  @Test
  void anIncidentDoesNotEndByDroppingOutOfSight() {
    assertThat(summary(new Scene().ours(234, HOURS, 4).blind(238, HOURS)).get(0))
        .startsWith("Not known to be over: 1 incident");
    assertThat(
            summary(new Scene().distinct(1, 100, hour -> hour >= 97 ? 9000 : 1000, hour -> 50_000))
                .get(0))
        .startsWith("No anomaly")
        .contains("The latest window of the job sources ended at 2026-03-06 04:00 UTC. Earlier: 1");
  }

  @Test
  void aSlowJobHasNoGapsAndIsNotLateBetweenItsResults() {
    Scene scene = new Scene().distinct(6, 239, hour -> hour >= 228 ? 9000 : 1000, hour -> 50_000);
    PageData page = scene.report().madeAt(hour(HOURS + 1)).content().report();

    assertThat(page.overview().troubles()).isEmpty();
    assertThat(page.overview().summary().get(0))
        .startsWith("Going on in the latest result: 1 incident just for us.");
    assertThat(page.jobs()).hasSize(3).allMatch(job -> job.runs().size() == 1);
    assertThat(Findings.of(scene.history(), Detector.daily()).notices()).isEmpty();
  }

  @Test
  void anActiveKeyComesBeforeWhatIsOverAndBeforeAWiderKeyOfLongAgo() {
    List<String> summary =
        summary(
            new Scene()
                .others(200, 210, 9)
                .ours(150, 154, 4)
                .ours(100, 104, 4)
                .revealing(20, new Event("192.0.2.1", 4, null, null, null))
                .revealing(HOURS - 1, new Event("203.0.113.66", 3, null, null, null)));

    assertThat(summary.get(0))
        .startsWith("Going on in the latest result: 1 correlated key. No anomaly");
    assertThat(summary.get(1)).startsWith("- Seen by several networks: 203.0.113.66.");
  }

  @Test
  void aKeyOfAWindowWithoutUsIsNotOneThatWeDidNotSee() {
    Scene scene =
        new Scene().blind(230, 232).revealing(230, new Event("192.0.2.1", 3, null, null, null));

    assertThat(scene.report().content().report().overview().cards().get(0).story())
        .map(Sentence::text)
        .anyMatch(text -> text.startsWith("Whether we saw it is not known"));
  }

  @Test
  void aFailureThatOurAbstentionMayHaveCausedSaysSo() {
    Scene scene = new Scene().failing(HOURS - 1, "too few inputs");
    for (boolean submitted : List.of(true, false)) {
      OwnAudit audit =
          (job, window) -> Optional.of(new OwnAudit.Account(submitted, "The feed was silent"));

      assertThat(scene.report().auditedBy(audit).write().summary().get(1))
          .endsWith(submitted ? "too few inputs." : "Our audit log says: The feed was silent.");
    }
  }
}
