package org.sepia.results.internal.report;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Roster;
import org.sepia.results.internal.analysis.Timeline;
import org.sepia.results.internal.text.Text;

/**
 * What the page opens with.
 *
 * @param verdict how things stand
 * @param troubles why the rest may not be the whole picture
 * @param cards the most pressing first
 */
record Overview(List<Sentence> verdict, List<Sentence> troubles, List<OverviewCard> cards) {
  static final int MOST_CARDS = 500;

  /** Incidents of this last stretch come before older ones of any size. */
  private static final Duration RECENT = Duration.ofDays(7);

  private static final int SUMMARISED = 3;
  private static final int LATE_WINDOWS = 3;

  static Overview of(
      String self,
      List<Excerpt> jobs,
      List<ChartedAnomaly> anomalies,
      List<KeyTable> events,
      Detector detector,
      @Nullable Instant now) {
    if (jobs.isEmpty()) {
      return new Overview(
          List.of(Sentence.of("No window has ended in this span, so there is nothing to show.")),
          List.of(),
          List.of());
    }
    Excerpt latest = Collections.max(jobs, comparing(Excerpt::end));
    long recently = latest.end().minus(RECENT).getEpochSecond();
    List<Incident> incidents =
        Incident.of(anomalies).stream()
            .sorted(
                comparing(Incident::isOngoing)
                    .thenComparing(incident -> incident.lead().to() > recently)
                    .thenComparingDouble(Incident::weight)
                    .reversed())
            .toList();
    List<OverviewCard> cards =
        new ArrayList<>(incidents.stream().limit(MOST_CARDS).map(Incident::card).toList());
    cards.addAll(
        Math.min(cards.size(), SUMMARISED),
        events.stream().flatMap(table -> table.card().stream()).toList());
    return new Overview(
        verdict(jobs, incidents, detector), troubles(self, jobs, latest, now), cards);
  }

  private static List<Sentence> verdict(
      List<Excerpt> jobs, List<Incident> incidents, Detector detector) {
    List<Incident> ongoing = incidents.stream().filter(Incident::isOngoing).toList();
    List<Excerpt> charted = jobs.stream().filter(job -> !job.job().series().isEmpty()).toList();
    List<Excerpt> learning = charted.stream().filter(job -> isLearning(job, detector)).toList();
    Optional<Instant> judged =
        charted.stream()
            .filter(job -> !learning.contains(job))
            .flatMap(job -> job.lastResult().stream().mapToObj(job.timeline()::start))
            .max(Comparator.naturalOrder());
    List<Sentence> verdict = new ArrayList<>();
    if (!ongoing.isEmpty()) {
      verdict.add(Sentence.of("Going on in the latest result: %s.", tally(ongoing)));
    } else if (judged.isPresent()) {
      verdict.add(Sentence.of("No anomaly in the latest result, of %s.", judged.get()));
    } else {
      verdict.add(Sentence.of("Nothing can be judged yet."));
    }
    List<Incident> past = incidents.stream().filter(incident -> !incident.isOngoing()).toList();
    if (!past.isEmpty()) {
      verdict.add(Sentence.of("Earlier: %s.", tally(past)));
    }
    if (incidents.size() > MOST_CARDS) {
      verdict.add(Sentence.of("The first %s are listed.", MOST_CARDS));
    }
    if (!learning.isEmpty()) {
      verdict.add(
          Sentence.of(
              "The detector needs %s of results to learn what is normal for %s.",
              Wording.duration(detector.training()), Wording.jobs(learning)));
    }
    return verdict;
  }

  /** A detector starts afresh when a job's terms change. */
  private static boolean isLearning(Excerpt job, Detector detector) {
    Timeline timeline = job.timeline();
    int last = job.lastResult().orElse(job.from());
    Instant trained = timeline.start(last).minus(detector.training());
    for (int i = last; i >= 0 && timeline.terms(i).measuresAs(timeline.terms(last)); i--) {
      if (!timeline.roster(i).failed() && !timeline.start(i).isAfter(trained)) {
        return false;
      }
    }
    return true;
  }

  private static String tally(List<Incident> incidents) {
    List<String> parts = new ArrayList<>();
    for (Reach reach : Reach.values()) {
      long count = incidents.stream().filter(incident -> incident.lead().reach() == reach).count();
      String where =
          switch (reach) {
            case BOTH -> " for us and everyone";
            case LOCAL -> " just for us";
            case GLOBAL -> " for others but not us";
          };
      if (count > 0) {
        parts.add((parts.isEmpty() ? Text.count(count, "incident") : Text.number(count)) + where);
      }
    }
    return String.join(", ", parts);
  }

  private static List<Sentence> troubles(
      String self, List<Excerpt> jobs, Excerpt latest, @Nullable Instant now) {
    List<Sentence> troubles = new ArrayList<>();
    if (now != null
        && now.isAfter(latest.end().plusSeconds(LATE_WINDOWS * latest.terms().windowSeconds()))) {
      troubles.add(
          Sentence.of(
              "The latest window ended %s before this page was made. If the peer should be running, see 'sepia status'.",
              Wording.duration(Duration.between(latest.end(), now))));
    }
    // A job that has left the federation stopped earlier than the others, and is no trouble.
    Instant lately = latest.end().minusSeconds(LATE_WINDOWS * latest.terms().windowSeconds());
    ListMultimap<Roster, Excerpt> endings =
        Multimaps.index(
            jobs.stream().filter(job -> job.end().isAfter(lately)).toList(),
            job -> job.timeline().roster(job.to() - 1));
    for (Roster roster : endings.keySet()) {
      String which = Wording.jobs(endings.get(roster));
      if (roster.failure() != null) {
        troubles.add(
            Sentence.of(
                "The latest window has no result for %s: %s",
                which, Wording.closed(roster.failure())));
      } else if (!roster.inputs().contains(self)) {
        troubles.add(
            Sentence.of(
                "We are not in the latest result of %s; 'sepia audit' shows what we submitted.",
                which));
      }
    }
    return troubles;
  }

  List<String> summary() {
    List<String> lines = new ArrayList<>(List.of(text(verdict)));
    troubles.forEach(trouble -> lines.add(trouble.text()));
    cards.stream()
        .limit(SUMMARISED)
        .forEach(card -> lines.add("- " + card.heading() + ". " + card.story().get(0).text()));
    return lines;
  }

  private static String text(List<Sentence> sentences) {
    return sentences.stream().map(Sentence::text).collect(joining(" "));
  }
}
