package org.sepia.results.internal.text;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.results.internal.analysis.Anomaly;
import org.sepia.results.internal.analysis.Band;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Findings;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Notice;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Timeline;
import org.sepia.results.internal.analysis.Verdict;
import org.sepia.results.internal.analysis.Verdicts;
import org.sepia.results.internal.analysis.View;
import org.sepia.results.internal.store.Span;

/**
 * What {@code sepia anomalies} prints. Scripts rely on its names.
 *
 * @param earlier how many anomalies before these were left out for brevity
 * @param learning the jobs for which it is too early for a verdict
 * @param unjudged the other jobs of whose latest window some value has no verdict
 */
public record AnomalyReport(
    int version,
    String detector,
    List<Row> anomalies,
    int earlier,
    List<Note> notices,
    List<String> learning,
    List<String> unjudged) {
  /** An {@link Anomaly}, with each view's {@link Verdicts.State}. A private result has one view. */
  public record Row(
      String job,
      String series,
      String start,
      String end,
      String scope,
      String direction,
      double size,
      long leadSeconds,
      String localState,
      @Nullable String aggregateState,
      @Nullable Side local,
      @Nullable Side aggregate) {}

  /** An {@link Anomaly.Excursion}. */
  public record Side(
      String start, String end, String peak, double value, double threshold, double size) {}

  /** A {@link Notice}. */
  public record Note(String job, String kind, String start, String end, String detail) {}

  /**
   * The last so many anomalies and notices that reach into a span.
   *
   * @param only the one job to look at, or null for all
   */
  public static AnomalyReport of(
      History history, @Nullable String only, Detector detector, Span span, int limit) {
    List<JobHistory> jobs =
        history.jobs().stream().filter(job -> only == null || job.name().equals(only)).toList();
    Findings findings =
        Findings.of(new History(history.federation(), history.self(), jobs), detector);
    Map<List<Object>, Verdicts> verdicts = new HashMap<>();
    List<String> learning = new ArrayList<>();
    List<String> unjudged = new ArrayList<>();
    for (JobHistory job : jobs) {
      List<Verdict> latest = new ArrayList<>();
      boolean young = !job.series().isEmpty();
      View result = job.terms().shape().own() ? View.LOCAL : View.AGGREGATE;
      for (Series series : job.series()) {
        for (View view : job.views()) {
          Verdicts each = Band.of(job, series, view, detector).verdicts();
          verdicts.put(List.of(job.name(), series.name(), view), each);
          young &= view != result || !hasVerdict(job, each);
          if (job.follows(series)) {
            latest.add(each.latest());
          }
        }
      }
      if (young) {
        learning.add(job.name());
      } else if (!latest.stream().allMatch(Verdict::isJudged)) {
        unjudged.add(job.name());
      }
    }
    List<Anomaly> anomalies =
        findings.anomalies().stream().filter(one -> reaches(span, one.start(), one.end())).toList();
    List<Notice> notices =
        findings.notices().stream().filter(one -> reaches(span, one.start(), one.end())).toList();
    int earlier = Math.max(0, anomalies.size() - limit);
    return new AnomalyReport(
        1,
        detector instanceof Detector.Paper ? "paper" : "daily",
        anomalies.stream().skip(earlier).map(anomaly -> row(history, verdicts, anomaly)).toList(),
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
        learning,
        unjudged);
  }

  private static boolean reaches(Span span, Instant start, Instant end) {
    return end.isAfter(span.since()) && start.isBefore(span.until());
  }

  /** Under the job's latest terms, with which the detector started afresh. */
  private static boolean hasVerdict(JobHistory job, Verdicts verdicts) {
    Timeline timeline = job.timeline();
    return IntStream.iterate(
            timeline.size() - 1,
            i -> i >= 0 && timeline.terms(i).measuresAs(job.terms()),
            i -> i - 1)
        .anyMatch(i -> verdicts.at(i).isJudged());
  }

  private static Row row(History history, Map<List<Object>, Verdicts> verdicts, Anomaly anomaly) {
    JobHistory job = history.job(anomaly.job()).orElseThrow();
    List<String> states =
        job.views().stream()
            .map(view -> requireNonNull(verdicts.get(List.of(job.name(), anomaly.series(), view))))
            .map(each -> word(each.state(anomaly, history.isCurrent(job))))
            .toList();
    return new Row(
        anomaly.job(),
        anomaly.series(),
        anomaly.start().toString(),
        anomaly.end().toString(),
        word(anomaly.scope()),
        word(anomaly.direction()),
        anomaly.size(),
        anomaly.lead().toSeconds(),
        states.get(0),
        states.size() > 1 ? states.get(1) : null,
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
      text.append("No anomaly was found in the windows that were judged.\n");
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
    if (!unjudged.isEmpty()) {
      text.append(
          "Not all of the latest window was judged: " + String.join(", ", unjudged) + ".\n");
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
        where(row),
        row.direction(),
        size(row.local(), row.localState()),
        size(row.aggregate(), row.aggregateState()),
        row.leadSeconds() == 0
            ? ""
            : Timing.spell(Duration.ofSeconds(row.leadSeconds())) + " early");
  }

  private static String lasted(String start, String end) {
    return Timing.spell(Duration.between(Instant.parse(start), Instant.parse(end)));
  }

  /** It is in one view "only" if the other is known to be normal. */
  private static String where(Row row) {
    boolean sure = "normal".equals(row.local() == null ? row.localState() : row.aggregateState());
    return row.scope().replace("_only", sure ? " only" : "");
  }

  private static String size(@Nullable Side side, @Nullable String state) {
    return side == null
        ? Strings.nullToEmpty(state)
        : String.format(Locale.ROOT, "%.2fx %s", side.size(), state);
  }
}
