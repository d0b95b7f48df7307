package org.sepia.results.internal.text;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.Values;
import org.sepia.results.internal.analysis.Anomaly;
import org.sepia.results.internal.analysis.Band;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Findings;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Notice;
import org.sepia.results.internal.analysis.Timeline;
import org.sepia.results.internal.analysis.View;
import org.sepia.results.internal.store.Span;

/**
 * What {@code sepia anomalies} prints. Scripts rely on its names.
 *
 * @param earlier how many anomalies before these were left out for brevity
 * @param learning the jobs for which it is too early for a verdict
 */
public record AnomalyReport(
    int version,
    String detector,
    List<Row> anomalies,
    int earlier,
    List<Note> notices,
    List<String> learning) {
  /** An {@link Anomaly}. */
  public record Row(
      String job,
      String series,
      String start,
      String end,
      String scope,
      String direction,
      double size,
      long leadSeconds,
      @Nullable Side local,
      @Nullable Side aggregate) {}

  /** An {@link Anomaly.Excursion}. */
  public record Side(
      String start, String end, String peak, double value, double threshold, double size) {}

  /** A {@link Notice}. */
  public record Note(String job, String kind, String start, String end, String detail) {}

  /** The last so many anomalies and notices that reach into a span. */
  public static AnomalyReport of(History history, Detector detector, Span span, int limit) {
    Findings findings = Findings.of(history, detector);
    List<Anomaly> anomalies =
        findings.anomalies().stream().filter(one -> reaches(span, one.start(), one.end())).toList();
    List<Notice> notices =
        findings.notices().stream().filter(one -> reaches(span, one.start(), one.end())).toList();
    int earlier = Math.max(0, anomalies.size() - limit);
    return new AnomalyReport(
        1,
        detector instanceof Detector.Paper ? "paper" : "daily",
        anomalies.stream().skip(earlier).map(AnomalyReport::row).toList(),
        earlier,
        notices.stream()
            .skip(Math.max(0, notices.size() - limit))
            .map(
                n ->
                    new Note(
                        n.job(),
                        word(n.kind()),
                        n.start().toString(),
                        n.end().toString(),
                        n.detail()))
            .toList(),
        history.jobs().stream()
            .filter(job -> isLearning(job, detector))
            .map(JobHistory::name)
            .toList());
  }

  private static boolean reaches(Span span, Instant start, Instant end) {
    return end.isAfter(span.since()) && start.isBefore(span.until());
  }

  private static boolean isLearning(JobHistory job, Detector detector) {
    Timeline timeline = job.timeline();
    int last = timeline.size() - 1;
    View view = job.terms().shape().own() ? View.LOCAL : View.AGGREGATE;
    return !job.series().isEmpty()
        && job.series().stream()
            .noneMatch(
                series -> {
                  Band band = Band.of(job, series, view, detector);
                  return IntStream.iterate(
                          last,
                          i -> i >= 0 && timeline.terms(i).measuresAs(job.terms()),
                          i -> i - 1)
                      .anyMatch(i -> !Double.isNaN(band.high(i)));
                });
  }

  private static Row row(Anomaly anomaly) {
    return new Row(
        anomaly.job(),
        anomaly.series(),
        anomaly.start().toString(),
        anomaly.end().toString(),
        word(anomaly.scope()),
        word(anomaly.direction()),
        anomaly.size(),
        anomaly.lead().toSeconds(),
        side(anomaly.local()),
        side(anomaly.aggregate()));
  }

  private static @Nullable Side side(Anomaly.@Nullable Excursion one) {
    return one == null
        ? null
        : new Side(
            one.start().toString(),
            one.end().toString(),
            one.peak().toString(),
            one.value(),
            one.threshold(),
            one.size());
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** For a terminal. */
  public String text() {
    StringBuilder text = new StringBuilder();
    if (anomalies.isEmpty()) {
      text.append("No anomaly was found.\n");
    } else {
      List<String> heading =
          List.of(
              "start",
              "lasted",
              "job",
              "series",
              "where",
              "way",
              "our size",
              "aggregate size",
              "warning");
      text.append(
          new TextTable(heading, anomalies.stream().map(AnomalyReport::cells).toList()).text(""));
    }
    if (earlier > 0) {
      text.append("Before these: " + Text.number(earlier) + " more; see --since and --last.\n");
    }
    if (!learning.isEmpty()) {
      text.append("Too few results for a verdict so far: " + String.join(", ", learning) + ".\n");
    }
    if (!notices.isEmpty()) {
      List<List<String>> rows =
          notices.stream()
              .map(
                  n ->
                      List.of(n.start(), lasted(n.start(), n.end()), n.job(), n.kind(), n.detail()))
              .toList();
      text.append("\nNot anomalies:\n")
          .append(
              new TextTable(List.of("start", "lasted", "job", "what", "detail"), rows).text(""));
    }
    return text.toString();
  }

  private static List<String> cells(Row row) {
    return List.of(
        row.start(),
        lasted(row.start(), row.end()),
        row.job(),
        row.series(),
        row.scope().replace('_', ' '),
        row.direction(),
        times(row.local()),
        times(row.aggregate()),
        row.leadSeconds() == 0
            ? ""
            : Values.spell(Duration.ofSeconds(row.leadSeconds())) + " early");
  }

  private static String lasted(String start, String end) {
    return Values.spell(Duration.between(Instant.parse(start), Instant.parse(end)));
  }

  private static String times(@Nullable Side side) {
    return side == null ? "" : String.format(Locale.ROOT, "%.2fx", side.size());
  }
}
