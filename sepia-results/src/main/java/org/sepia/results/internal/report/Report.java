package org.sepia.results.internal.report;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Findings;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.explain.Explanation;
import org.sepia.results.internal.store.Span;

/** One self-contained page. It holds the peer's own values, so it is as private as they are. */
public final class Report {
  private final History history;
  private final Detector detector;
  private Span span = Span.ALWAYS;
  private List<Explanation> explanations = List.of();
  private @Nullable String notice;
  private @Nullable Instant now;
  private boolean live;

  public Report(History history, Detector detector) {
    this.history = history;
    this.detector = detector;
  }

  /** Shows only these windows. The detector still learns from the earlier ones. */
  @CanIgnoreReturnValue
  public Report within(Span windows) {
    span = windows;
    return this;
  }

  /** Adds what each job of an edition reveals, in the words of {@code sepia explain}. */
  @CanIgnoreReturnValue
  public Report explaining(Edition edition, @Nullable PeerFile peer) {
    explanations = edition.jobs().stream().map(job -> Explanation.of(edition, job, peer)).toList();
    return this;
  }

  /** Puts a sentence above everything else, such as that the traffic is generated. */
  @CanIgnoreReturnValue
  public Report withNotice(String sentence) {
    notice = sentence;
    return this;
  }

  /** Has the page say so if its latest window is long past by then. */
  @CanIgnoreReturnValue
  public Report madeAt(Instant time) {
    now = time;
    return this;
  }

  /** Has the page reload itself. */
  @CanIgnoreReturnValue
  Report live() {
    live = true;
    return this;
  }

  /**
   * The page.
   *
   * @param summary what it opens with, in lines for a terminal, which are not yet escaped
   */
  public record Written(String html, List<String> summary) {}

  public String html() {
    return write().html();
  }

  public Written write() {
    List<Excerpt> jobs =
        history.jobs().stream()
            .map(job -> Excerpt.of(job, span))
            .filter(excerpt -> excerpt.from() < excerpt.to())
            .toList();
    Charts charts = new Charts(jobs, Findings.of(history, detector).anomalies(), detector);
    List<KeyTable> events = jobs.stream().flatMap(job -> KeyTable.of(job).stream()).toList();
    Instant present = now != null && now.isBefore(span.until()) ? now : null;
    Overview overview =
        Overview.of(history.self(), jobs, charts.charted(), events, detector, present);
    PageData content =
        new PageData(
            PageData.VERSION,
            history.self(),
            history.federation(),
            notice,
            live,
            now == null ? null : now.getEpochSecond(),
            jobs.stream().mapToLong(job -> job.start().getEpochSecond()).min().orElse(0),
            jobs.stream().mapToLong(job -> job.end().getEpochSecond()).max().orElse(0),
            jobs.stream().mapToLong(job -> job.terms().windowSeconds()).min().orElse(0),
            Wording.method(detector),
            overview,
            jobs.stream().map(RosterRuns::of).toList(),
            charts.lines(),
            jobs.stream().flatMap(job -> Distribution.of(job).stream()).toList(),
            events,
            explanations);
    return new Written(Html.of(content, charts.columns()), overview.summary());
  }
}
