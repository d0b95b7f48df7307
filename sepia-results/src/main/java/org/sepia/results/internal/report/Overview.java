package org.sepia.results.internal.report;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.text.Text;

/**
 * What the page opens with.
 *
 * @param verdict how things stand, the answer first
 * @param notes what was not judged, and what happened earlier
 * @param troubles why the rest may not be the whole picture
 * @param cards what is or may be going on, and then the rest
 */
record Overview(
    List<Sentence> verdict,
    List<Sentence> notes,
    List<Sentence> troubles,
    List<OverviewCard> cards) {

  static final Overview EMPTY =
      new Overview(
          List.of(Sentence.of("No window has ended in this span, so there is nothing to show.")),
          List.of(),
          List.of(),
          List.of());

  static final int MOST_CARDS = 500;

  /** Incidents of this last stretch come before older ones of any size. */
  static final Duration RECENT = Duration.ofDays(7);

  /** For so long, what has dropped out of sight is still among what may be going on. */
  private static final Duration LINGERING = Duration.ofDays(1);

  private static final int SUMMARISED = 3;

  static Overview of(
      LatestWindows latest,
      List<ChartedAnomaly> anomalies,
      List<KeyTable> events,
      Detector detector,
      OwnAudit audit,
      @Nullable Instant now) {
    Instant present = Collections.max(Lists.transform(latest.jobs(), Excerpt::end));
    List<Incident> ongoing = new ArrayList<>();
    List<Incident> open = new ArrayList<>();
    List<Incident> past = new ArrayList<>();
    new IncidentGrouping(present)
        .of(anomalies).stream()
            .sorted(
                comparing((Incident incident) -> incident.end().isAfter(present.minus(RECENT)))
                    .thenComparingDouble(Incident::weight)
                    .reversed())
            .forEachOrdered(
                incident -> {
                  boolean lingers =
                      incident.isUnresolved() && !incident.end().isBefore(present.minus(LINGERING));
                  (incident.isOngoing() ? ongoing : lingers ? open : past).add(incident);
                });

    List<OverviewCard> cards = new ArrayList<>();
    List<KeyTable> keys =
        events.stream()
            .filter(KeyTable::isOfCommonKeys)
            .sorted(comparing(table -> -table.rows().get(0).last()))
            .toList();
    add(cards, ongoing, OverviewCard.ONGOING);
    add(cards, open, "not known to be over");
    keys.stream()
        .filter(table -> !table.active().isEmpty())
        .forEach(table -> cards.add(table.card()));

    int lingering = cards.size();
    add(cards, past, null);
    for (KeyTable table : Lists.reverse(keys)) {
      if (table.active().isEmpty()) {
        boolean lately = table.rows().get(0).last() >= present.minus(LINGERING).getEpochSecond();
        cards.add(Math.min(cards.size(), lingering + (lately ? 0 : SUMMARISED)), table.card());
      }
    }

    List<String> goingOn = new ArrayList<>(ongoing.isEmpty() ? List.of() : List.of(tally(ongoing)));
    long active =
        keys.stream()
            .flatMap(table -> table.active().stream())
            .map(KeyTable.Row::key)
            .distinct()
            .count();
    if (active > 0) {
      goingOn.add(Text.count(active, "correlated key"));
    }
    List<Sentence> verdict = new ArrayList<>();
    if (!goingOn.isEmpty()) {
      verdict.add(Sentence.of("Going on in the latest result: %s.", String.join("; ", goingOn)));
    }
    if (!open.isEmpty()) {
      verdict.add(ongoing.isEmpty() ? 0 : 1, Sentence.of("Not known to be over: %s.", tally(open)));
    }
    verdict.add(
        ongoing.isEmpty()
            ? latest.withoutIncident()
            : Sentence.of("The latest window is of %s.", latest.latest()));
    List<Sentence> notes = new ArrayList<>(latest.notes(detector));
    if (!past.isEmpty()) {
      notes.add(Sentence.of("Earlier: %s.", tally(past)));
    }
    if (past.size() > MOST_CARDS) {
      notes.add(Sentence.of("The first %s are listed.", MOST_CARDS));
    }
    return new Overview(verdict, notes, latest.troubles(audit, now), cards);
  }

  /** With more cards, after those of what is or may be going on. */
  Overview with(List<OverviewCard> more) {
    List<OverviewCard> all = new ArrayList<>(cards);
    all.addAll((int) cards.stream().takeWhile(card -> card.tag() != null).count(), more);
    return new Overview(verdict, notes, troubles, all);
  }

  private static void add(
      List<OverviewCard> cards, List<Incident> incidents, @Nullable String tag) {
    incidents.stream()
        .limit(MOST_CARDS)
        .forEach(incident -> cards.add(new IncidentCard(incident).card(tag)));
  }

  private static String tally(List<Incident> incidents) {
    List<String> parts = new ArrayList<>();
    incidents.stream()
        .collect(groupingBy(Incident::reach, TreeMap::new, counting()))
        .forEach(
            (reach, count) ->
                parts.add(
                    (parts.isEmpty() ? Text.count(count, "incident") : Text.number(count))
                        + " "
                        + reach.where));
    return String.join(", ", parts);
  }

  /** All that is or may be going on, with its sides, and enough of the rest to make a few cards. */
  List<String> summary() {
    List<String> lines = new ArrayList<>();
    lines.add(
        Stream.concat(verdict.stream(), notes.stream()).map(Sentence::text).collect(joining(" ")));
    troubles.forEach(trouble -> lines.add(trouble.text()));
    for (int i = 0; i < cards.size() && (i < SUMMARISED || cards.get(i).tag() != null); i++) {
      OverviewCard card = cards.get(i);
      String sides =
          card.sides().stream()
              .map(side -> " " + side.name() + ": " + side.text().text())
              .collect(joining());
      lines.add(
          "- " + card.heading() + ". " + card.when().text() + (card.tag() == null ? "" : sides));
    }
    return lines;
  }
}
