package org.sepia.results.internal.report;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Roster;
import org.sepia.results.internal.analysis.Verdict;
import org.sepia.results.internal.analysis.View;
import org.sepia.results.internal.text.Text;

/** How much the latest window of each job can be relied on. Each job has its own period. */
record LatestWindows(String self, List<Excerpt> jobs, List<JudgedSeries> series) {
  private Stream<Excerpt> current() {
    return jobs.stream().filter(Excerpt::current);
  }

  /** The start of the latest window of any job. */
  Instant latest() {
    return Collections.max(Lists.transform(jobs, job -> job.job().latest()));
  }

  /** The jobs in whose latest window some value has such a verdict. */
  private List<Excerpt> having(BiPredicate<View, Verdict> verdict) {
    Set<String> names =
        series.stream()
            .filter(each -> each.job().job().follows(each.series()))
            .filter(
                each ->
                    each.job().job().views().stream()
                        .anyMatch(view -> verdict.test(view, each.verdicts(view).latest())))
            .map(each -> each.job().name())
            .collect(Collectors.toSet());
    return current().filter(job -> names.contains(job.name())).toList();
  }

  private List<Excerpt> having(Verdict wanted) {
    return having((view, verdict) -> verdict == wanted);
  }

  /** How things stand when no incident is going on. All is clear only if all was judged. */
  Sentence withoutIncident() {
    if (having((view, verdict) -> verdict.isJudged()).isEmpty()) {
      return having((view, verdict) -> verdict != Verdict.LEARNING).isEmpty()
          ? Sentence.of("Nothing can be judged yet.")
          : Sentence.of("Nothing could be judged in the latest window, of %s.", latest());
    }
    if (!having(Verdict.BORDERLINE).isEmpty()) {
      return Sentence.of("Too early to tell in the latest result, of %s.", latest());
    }
    return Sentence.of(
        having((view, verdict) -> !verdict.isJudged()).isEmpty()
            ? "No anomaly in the latest result, of %s."
            : "Only part of the latest result, of %s, could be judged. That part is normal.",
        latest());
  }

  /** What was not judged or is not of the latest time, for reasons that need nobody to act. */
  List<Sentence> notes(Detector detector) {
    List<Sentence> notes = new ArrayList<>();
    for (View side : View.values()) {
      if (having((view, verdict) -> view == side && verdict.isUnusual()).isEmpty()) {
        note(
            notes,
            (side == View.LOCAL ? "One of our values" : "One of everyone's values")
                + " in %s has left its normal range, too briefly to count so far.",
            having((view, verdict) -> view == side && verdict == Verdict.BORDERLINE));
      }
    }
    note(
        notes,
        "The participants have just changed, so not all of %s is judged.",
        having(Verdict.NEW_ROSTER));
    note(
        notes,
        "We have no values of our own for %s.",
        having((view, verdict) -> view == View.LOCAL && verdict == Verdict.NO_VALUE));
    note(
        notes,
        "The result lacks a value for %s.",
        having((view, verdict) -> view == View.AGGREGATE && verdict == Verdict.NO_VALUE));
    Multimaps.index(
            having(Verdict.LEARNING), job -> Wording.duration(detector.firstVerdict(job.period())))
        .asMap()
        .forEach(
            (time, which) ->
                notes.add(
                    Sentence.of(
                        "The detector needs about %s of values to learn what is normal for %s.",
                        time, Wording.jobs(which))));
    Instant latest = latest();
    Instant recently = latest.minus(Overview.RECENT);
    Multimaps.index(
            jobs.stream()
                .filter(job -> job.current() || job.end().isAfter(recently))
                .filter(job -> !job.end().isAfter(latest))
                .toList(),
            Excerpt::end)
        .asMap()
        .forEach(
            (end, which) ->
                notes.add(
                    Sentence.of("The latest window of %s ended at %s.", Wording.jobs(which), end)));
    return notes;
  }

  private static void note(List<Sentence> notes, String pattern, List<Excerpt> which) {
    if (!which.isEmpty()) {
      notes.add(Sentence.of(pattern, Wording.jobs(which)));
    }
  }

  /** What has gone wrong: the page is stale by now, a window has failed, or we are not in it. */
  List<Sentence> troubles(OwnAudit audit, @Nullable Instant now) {
    List<Sentence> troubles = new ArrayList<>();
    List<Instant> alarms =
        audit.alarms(Collections.max(Lists.transform(jobs, Excerpt::end)).minus(Overview.RECENT));
    if (!alarms.isEmpty()) {
      troubles.add(
          Sentence.of(
              "ALARM: a check between the privacy peers failed in %s, last in that of %s. One of them cheats or is faulty. The results shown have passed every check; see 'sepia audit'.",
              Text.count(alarms.size(), "window"), alarms.get(0)));
    }
    if (now != null && current().anyMatch(job -> now.isAfter(job.job().overdue()))) {
      Instant end = Collections.max(Lists.transform(jobs, Excerpt::end));
      troubles.add(
          Sentence.of(
              "The latest window ended %s before this page was made. If the peer should be running, see 'sepia status'.",
              Wording.duration(Duration.between(end, now))));
    }
    ListMultimap<List<String>, Excerpt> endings =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (Excerpt job : current().toList()) {
      Roster roster = job.timeline().roster(job.last());
      String reason =
          RosterRuns.ourReason(self, job, job.last(), audit).map(" "::concat).orElse("");
      if (roster.failure() != null) {
        endings.put(
            List.of(
                "The latest window has no result for %s: %s",
                Wording.closed(roster.failure()) + reason),
            job);
      } else if (!reason.isEmpty()) {
        endings.put(List.of("We are not in the latest result of %s.%s", reason), job);
      }
    }
    endings
        .asMap()
        .forEach(
            (ending, which) ->
                troubles.add(Sentence.of(ending.get(0), Wording.jobs(which), ending.get(1))));
    return troubles;
  }
}
