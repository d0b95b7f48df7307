package org.sepia.results.internal.report;

import com.google.common.collect.Range;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Verdict;
import org.sepia.results.internal.analysis.Verdicts.State;
import org.sepia.results.internal.analysis.View;
import org.sepia.results.internal.report.Incident.Affected;
import org.sepia.results.internal.report.OverviewCard.Part;

/** An incident in sentences. */
record IncidentCard(Incident incident) {
  /** With a word on its state, unless it is over. */
  OverviewCard card(@Nullable String tag) {
    Reach reach = incident.reach();
    ChartedAnomaly lead = incident.lead();
    List<Part> sides = new ArrayList<>(List.of(new Part("Us", side(View.LOCAL), null, null)));
    if (reach != Reach.OWN) {
      sides.add(new Part("Everyone together", side(View.AGGREGATE), null, null));
    }
    List<Sentence> story = new ArrayList<>(comparison());
    String answer = reach.answer;
    // The usual advice would forget the side that has recovered.
    if (reach == Reach.LOCAL && incident.shown(View.AGGREGATE, false) == Affected.YES) {
      answer = "Just us now";
    } else if (reach == Reach.GLOBAL && !incident.side(View.LOCAL).isEmpty()) {
      answer = "Others, no longer us";
    } else if (reach.advice != null) {
      story.add(Sentence.of("%s", reach.advice));
    }
    List<Part> parts =
        incident.anomalies().size() == 1
            ? List.of()
            : incident.anomalies().stream().map(IncidentCard::part).toList();
    return new OverviewCard(
        "%s: %s %s".formatted(answer, lead.subject(), lead.way()),
        reach.colour,
        tag,
        when(),
        sides,
        story,
        "All " + parts.size() + " anomalies",
        parts,
        lead.chart(),
        null);
  }

  /** While it is going on, that is of the sides for which it is. */
  private Sentence when() {
    if (!incident.isOngoing()) {
      return Sentence.of(
          "From %s, for %s%s.",
          incident.start(),
          Wording.duration(Duration.between(incident.start(), incident.end())),
          incident.isUnresolved() ? " at least" : "");
    }
    Range<Instant> span =
        Stream.of(View.values())
            .filter(view -> incident.shown(view, true) != Affected.NO)
            .map(view -> incident.side(view).times().span())
            .reduce(Range::span)
            .orElseThrow();
    return Sentence.of(
        "Since %s, %s so far.",
        span.lowerEndpoint(),
        Wording.duration(Duration.between(span.lowerEndpoint(), span.upperEndpoint())));
  }

  private Sentence side(View view) {
    IncidentSide side = incident.side(view);
    List<ChartedAnomaly> elsewhere = incident.elsewhere(view, incident.isOngoing());
    Sentence sentence = side.isEmpty() ? quiet(view) : side.course();
    if (!side.isEmpty()
        && incident.isOngoing()
        && incident.latest(view).equals(Set.of(Verdict.NORMAL))) {
      sentence = sentence.then(Sentence.of("Back to normal."));
    }
    if (!side.isEmpty()) {
      sentence = sentence.then(side.peak());
    }
    return elsewhere.isEmpty() || incident.shown(view, incident.isOngoing()) == Affected.YES
        ? sentence
        : sentence.then(
            Sentence.of(
                "Another incident has %s at the same time.",
                elsewhere.get(0).subject(view) + " " + elsewhere.get(0).way()));
  }

  /** Of a side that shows none of the anomalies. */
  private Sentence quiet(View view) {
    Set<Verdict> verdicts = incident.during(view, incident.start(), incident.end());
    String series = incident.series(view).count() == 1 ? "this series" : "these series";
    if (incident.isOngoing() && incident.latest(view).contains(Verdict.BORDERLINE)) {
      return Sentence.of(
          "outside the normal range in the latest result, too briefly to count so far.");
    }
    if (verdicts.stream().anyMatch(verdict -> verdict.isJudged() && verdict != Verdict.NORMAL)) {
      return Sentence.of("outside the normal range at times, but not as part of this incident.");
    }
    String why =
        verdicts.stream()
            .filter(verdict -> !verdict.isJudged())
            .map(Wording::unjudged)
            .collect(Collectors.joining("; "));
    if (!verdicts.contains(Verdict.NORMAL)) {
      return Sentence.of("not known (%s).", why);
    }
    return why.isEmpty()
        ? Sentence.of("normal throughout in %s.", series)
        : Sentence.of("normal where judged, but partly not known (%s).", why);
  }

  /** What the two sides have to do with each other. */
  private List<Sentence> comparison() {
    IncidentSide ours = incident.side(View.LOCAL);
    IncidentSide all = incident.side(View.AGGREGATE);
    if (ours.isEmpty() || all.isEmpty()) {
      return List.of();
    }
    List<Sentence> story = new ArrayList<>();
    boolean latest = all.is(State.ONGOING);
    switch (incident.shown(View.AGGREGATE, latest)) {
      case NO ->
          story.add(
              Sentence.of(
                  "Our own traffic is enough to explain everyone's%s.",
                  latest ? " in the latest result" : ""));
      case PERHAPS ->
          story.add(
              Sentence.of(
                  "Our own traffic may be what moved everyone's: only sums can tell, and they show no others."));
      case YES -> {
        if (ours.anomalies().stream().noneMatch(each -> each.shows(View.AGGREGATE))) {
          story.add(Sentence.of("No anomaly is on both sides, so these may be two events."));
        }
      }
    }
    Duration warning = Duration.between(all.noticed(), ours.noticed());
    if (warning.toSeconds() > 0
        && incident.during(View.LOCAL, incident.start(), ours.noticed()).stream()
            .allMatch(Verdict::isJudged)) {
      story.add(
          Sentence.of(
              "Everyone's values gave %s of warning before ours showed it.",
              Wording.duration(warning)));
    }
    return story;
  }

  private static Part part(ChartedAnomaly anomaly) {
    Sentence sides =
        Stream.of(View.values())
            .filter(anomaly::shows)
            .map(
                view ->
                    Sentence.of(view == View.LOCAL ? "Us:" : "Everyone together:")
                        .then(new IncidentSide(view, List.of(anomaly)).course()))
            .reduce(Sentence::then)
            .orElseThrow();
    return new Part(anomaly.subject() + " " + anomaly.way(), sides, anomaly.chart(), null);
  }
}
