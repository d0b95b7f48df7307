package org.sepia.results.internal.report;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Anomaly;
import org.sepia.results.internal.analysis.Anomaly.Excursion;

/**
 * One event shows in many series at once, and is told once.
 *
 * @param anomalies the weightiest first
 */
record Incident(List<ChartedAnomaly> anomalies) {
  /** An anomaly of this size is told apart from a much longer one that has another reach. */
  private static final double STRIKING = 2;

  private static final int NAMED = 3;

  /** Groups anomalies by when they happened. */
  static List<Incident> of(List<ChartedAnomaly> all) {
    List<Incident> incidents = new ArrayList<>();
    List<ChartedAnomaly> chain = new ArrayList<>();
    long end = Long.MIN_VALUE;
    for (ChartedAnomaly next : all.stream().sorted(comparingLong(ChartedAnomaly::from)).toList()) {
      if (next.from() >= end) {
        incidents.addAll(split(chain));
        chain.clear();
      }
      chain.add(next);
      end = Math.max(end, next.to());
    }
    incidents.addAll(split(chain));
    return incidents;
  }

  private static List<Incident> split(List<ChartedAnomaly> overlapping) {
    List<Incident> incidents = new ArrayList<>();
    overlapping.sort(comparingDouble(ChartedAnomaly::weight).reversed());
    for (ChartedAnomaly next : overlapping) {
      incidents.stream()
          .filter(incident -> incident.takes(next))
          .findFirst()
          .ifPresentOrElse(
              incident -> incident.anomalies.add(next),
              () -> incidents.add(new Incident(new ArrayList<>(List.of(next)))));
    }
    return incidents;
  }

  private boolean takes(ChartedAnomaly other) {
    ChartedAnomaly first = anomalies.get(0);
    long shared = Math.min(first.to(), other.to()) - Math.max(first.from(), other.from());
    boolean ownStory =
        (first.reach() == Reach.LOCAL) != (other.reach() == Reach.LOCAL)
            && 3 * shared < first.to() - first.from()
            && other.anomaly().size() >= STRIKING;
    return 2 * shared >= other.to() - other.from() && !ownStory;
  }

  /** The anomaly that tells it best. Sums are the easiest to read, and show whose doing it is. */
  ChartedAnomaly lead() {
    List<ChartedAnomaly> sums =
        anomalies.stream().filter(each -> each.job().terms().shape().hasTotal()).toList();
    List<ChartedAnomaly> choice = sums.isEmpty() ? anomalies : sums;
    ChartedAnomaly first = choice.get(0);
    return first.reach() == Reach.GLOBAL
        ? choice.stream().filter(each -> each.reach() == Reach.BOTH).findFirst().orElse(first)
        : first;
  }

  double weight() {
    return anomalies.get(0).weight();
  }

  boolean isOngoing() {
    return anomalies.stream().anyMatch(ChartedAnomaly::isOngoing);
  }

  OverviewCard card() {
    ChartedAnomaly lead = lead();
    Anomaly anomaly = lead.anomaly();
    boolean up = anomaly.direction() == Anomaly.Direction.UP;
    boolean blind =
        Double.isNaN(lead.series().local(lead.job().timeline().indexOf(anomaly.start())));
    boolean unknown = blind && anomaly.local() == null;
    List<Sentence> story = new ArrayList<>();
    story.add(
        Sentence.of(
            lead.isOngoing() ? "Since %s, %s so far." : "From %s, for %s.",
            anomaly.start(),
            Wording.duration(Duration.between(anomaly.start(), anomaly.end()))));
    story.add(
        unknown
            ? Sentence.of("We have no values of our own to compare.")
            : size("We", anomaly.local(), up));
    boolean own = lead.job().terms().shape().own();
    if (!own) {
      story.addAll(comparison(lead));
    }
    if (!own && !unknown) {
      story.add(Sentence.of("%s", lead.reach().advice));
    }
    List<String> others =
        anomalies.stream()
            .filter(other -> other.line() != lead.line())
            .map(ChartedAnomaly::subject)
            .distinct()
            .toList();
    return new OverviewCard(
        "%s: %s %s"
            .formatted(
                own ? "Our own result" : unknown ? "Others, perhaps us" : lead.reach().answer,
                lead.subject(),
                up ? "up" : "down"),
        lead.reach(),
        isOngoing(),
        story,
        others.isEmpty() ? null : "Also in " + Wording.some(others, NAMED) + ".",
        new OverviewCard.Chart(lead.line(), lead.from(), lead.to()),
        null);
  }

  /** What the joint result did, and whether before our own value. */
  private static List<Sentence> comparison(ChartedAnomaly lead) {
    Anomaly anomaly = lead.anomaly();
    String joint = lead.job().terms().shape().additive() ? "total" : "joint result";
    List<Sentence> story = new ArrayList<>();
    story.add(
        size(
            "Everyone together", anomaly.aggregate(), anomaly.direction() == Anomaly.Direction.UP));
    if (!anomaly.lead().isZero()) {
      story.add(
          Sentence.of(
              "The %s gave %s of warning before we saw it ourselves.",
              joint, Wording.duration(anomaly.lead())));
    } else if (anomaly.scope() == Anomaly.Scope.BOTH) {
      story.add(
          lead.reach() == Reach.LOCAL
              ? Sentence.of("Our own traffic is enough to explain that.")
              : Sentence.of("We saw it no later than the %s did.", joint));
    }
    return story;
  }

  private static Sentence size(String who, @Nullable Excursion excursion, boolean up) {
    return excursion == null
        ? Sentence.of("%s stayed normal.", who)
        : Sentence.of(
            up
                ? "%s reached %s\u00d7 the normal limit (%s against %s)."
                : "%s fell %s\u00d7 below the normal limit (%s against %s).",
            who,
            String.format(Locale.ROOT, excursion.size() < 1.1 ? "%.2f" : "%,.1f", excursion.size()),
            Wording.amount(excursion.value()),
            Wording.amount(excursion.threshold()));
  }
}
