package org.sepia.local.internal.demo;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.results.internal.analysis.Anomaly;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Findings;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Notice;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.View;
import org.sepia.results.internal.text.Text;

/** The demo's summary. It is told from one member's history, and knows nothing of the plot. */
public final class DemoSummary {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("EEE HH:mm", Locale.ENGLISH).withZone(ZoneOffset.UTC);

  private record Paragraph(Instant start, Instant end, String headline, String detail) {}

  private DemoSummary() {}

  /** What happened, oldest first, and then the question. */
  public static String tell(DemoWeek week) {
    DemoAnswer answer = week.answer();
    return tell(week.history(), week.edition().jobs().size())
        + "  %-22s  %s\n      %s\n"
            .formatted(
                TIME.format(answer.asked()),
                answer.headline(),
                String.join("\n      ", answer.sentences()));
  }

  static String tell(History history, int jobs) {
    Findings findings = Findings.of(history, Detector.daily());
    List<Paragraph> paragraphs = new ArrayList<>();
    incidents(findings.anomalies()).forEach(incident -> paragraphs.add(incident(incident)));
    for (Notice notice : findings.notices()) {
      if (notice.job().equals(DemoJobs.VOLUME.name())) { // all the jobs have one roster
        paragraphs.add(
            new Paragraph(
                notice.start(),
                notice.end(),
                "A change of roster, not an anomaly.",
                notice.detail()));
      }
    }
    paragraphs.addAll(scanners(history));
    paragraphs.addAll(slowScanners(history));
    paragraphs.sort(Comparator.comparing(Paragraph::start));

    int windows = history.job(DemoJobs.VOLUME.name()).orElseThrow().timeline().size();
    StringBuilder text = new StringBuilder();
    text.append(
        """
        %s fictional networks ran %s jobs over %s of generated traffic, as secret
        shares over TLS to three privacy peers. This is what %s learned (times in UTC):

        """
            .formatted(
                DemoNetwork.values().length, jobs, Text.count(windows, "hour"), history.self()));
    for (Paragraph paragraph : paragraphs) {
      text.append(
          "  %s to %s  %s\n      %s\n"
              .formatted(
                  TIME.format(paragraph.start()),
                  TIME.format(paragraph.end()),
                  paragraph.headline(),
                  paragraph.detail()));
    }
    return text + (paragraphs.isEmpty() ? "  Nothing unusual.\n" : "");
  }

  /** Anomalies that overlap in time are one incident. */
  private static List<List<Anomaly>> incidents(List<Anomaly> anomalies) {
    List<List<Anomaly>> incidents = new ArrayList<>();
    for (Anomaly anomaly : anomalies) {
      if (Set.of(DemoJobs.SCANNERS.name(), DemoJobs.SLOW_SCANNERS.name()).contains(anomaly.job())) {
        continue;
      }
      if (incidents.isEmpty()
          || anomaly.start().isAfter(end(incidents.get(incidents.size() - 1)))) {
        incidents.add(new ArrayList<>());
      }
      incidents.get(incidents.size() - 1).add(anomaly);
    }
    return incidents;
  }

  private static Instant start(List<Anomaly> incident, View view) {
    return incident.stream()
        .flatMap(anomaly -> Stream.ofNullable(anomaly.in(view)))
        .map(Anomaly.Excursion::start)
        .reduce(Instant.MAX, Comparators::min);
  }

  private static Instant end(List<Anomaly> incident) {
    return incident.stream().map(Anomaly::end).reduce(Instant.MIN, Comparators::max);
  }

  /** It is described by its largest anomaly among those that both views show, if any does. */
  private static Paragraph incident(List<Anomaly> incident) {
    Anomaly main =
        Collections.max(
            incident,
            Comparator.comparing((Anomaly anomaly) -> anomaly.scope() == Anomaly.Scope.BOTH)
                .thenComparing(anomaly -> anomaly.aggregate() != null)
                .thenComparing(anomaly -> anomaly.job().equals(DemoJobs.VOLUME.name()))
                .thenComparingDouble(Anomaly::size));
    String headline =
        switch (main.scope()) {
          case LOCAL_ONLY -> "Just us.";
          case GLOBAL_ONLY -> "The others, but not us.";
          case BOTH ->
              "Everyone, and us too."
                  + warning(
                      Duration.between(
                          start(incident, View.AGGREGATE), start(incident, View.LOCAL)));
        };
    List<String> views = new ArrayList<>();
    if (main.local() != null) {
      views.add(times(main.local()) + " here");
    }
    if (main.aggregate() != null) {
      views.add(times(main.aggregate()) + " in the aggregate");
    }
    String detail =
        "%s (%s) passed its %s limit: %s.%s"
            .formatted(
                main.series(),
                main.job(),
                main.direction() == Anomaly.Direction.UP ? "upper" : "lower",
                String.join(", ", views),
                incident.size() == 1 ? "" : " " + (incident.size() - 1) + " more series moved.");
    return new Paragraph(incident.get(0).start(), end(incident), headline, detail);
  }

  private static String warning(Duration lead) {
    return lead.toSeconds() <= 0
        ? ""
        : " The aggregate showed it " + Text.count(lead.toHours(), "hour") + " earlier.";
  }

  private static String times(Anomaly.Excursion excursion) {
    return String.format(Locale.ROOT, "%.1fx", excursion.size());
  }

  /** By key, and then by the start of each period that revealed it. */
  private static Map<String, NavigableMap<Instant, Snapshot.Event>> sightings(
      History history, JobTerms job) {
    Map<String, NavigableMap<Instant, Snapshot.Event>> sightings = new LinkedHashMap<>();
    for (Snapshot snapshot : history.job(job.name()).map(JobHistory::snapshots).orElse(List.of())) {
      for (Snapshot.Event event : snapshot.events()) {
        sightings
            .computeIfAbsent(event.key(), key -> new TreeMap<>())
            .put(snapshot.window(), event);
      }
    }
    return sightings;
  }

  /** The sources that the look-back revealed, and no single window did. */
  private static List<Paragraph> slowScanners(History history) {
    Duration period = DemoJobs.SLOW_SCANNERS.every(PlantedEvents.WINDOW);
    Map<String, NavigableMap<Instant, Snapshot.Event>> slow =
        sightings(history, DemoJobs.SLOW_SCANNERS);
    slow.keySet().removeAll(sightings(history, DemoJobs.SCANNERS).keySet());
    List<Paragraph> paragraphs = new ArrayList<>();
    slow.forEach(
        (key, events) ->
            paragraphs.add(
                new Paragraph(
                    events.firstKey().plus(period),
                    events.lastKey().plus(period),
                    "A slow scanner: " + key + ".",
                    "No single hour shows it. Looking back a week, %s networks had seen it, and in the end %s."
                        .formatted(
                            events.firstEntry().getValue().peers(),
                            events.lastEntry().getValue().peers()))));
    return paragraphs;
  }

  private static List<Paragraph> scanners(History history) {
    List<Paragraph> paragraphs = new ArrayList<>();
    sightings(history, DemoJobs.SCANNERS)
        .forEach(
            (key, events) -> {
              int peers =
                  events.values().stream()
                      .mapToInt(event -> requireNonNull(event.peers()))
                      .max()
                      .orElseThrow();
              long all =
                  events.values().stream().mapToLong(event -> requireNonNull(event.weight())).sum();
              long ours =
                  events.values().stream()
                      .map(Snapshot.Event::localWeight)
                      .filter(Objects::nonNull)
                      .mapToLong(Long::longValue)
                      .sum();
              paragraphs.add(
                  new Paragraph(
                      events.firstKey(),
                      events.lastKey().plus(PlantedEvents.WINDOW),
                      "A common scanner: " + key + ".",
                      "It tried Telnet at up to %s networks an hour. Of its %s, we saw %s."
                          .formatted(peers, Text.count(all, "probe"), Text.number(ours))));
            });
    return paragraphs;
  }
}
