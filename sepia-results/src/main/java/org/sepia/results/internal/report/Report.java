package org.sepia.results.internal.report;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.explain.Explanation;
import org.sepia.results.internal.store.Span;

/** One self-contained page. It holds the peer's own values, so it is as private as they are. */
public final class Report {
  private final History history;
  private final Detector detector;
  private Span span = Span.ALWAYS;
  private OwnAudit audit = OwnAudit.NONE;
  private List<Explanation> explanations = List.of();
  private @Nullable String notice;
  private @Nullable Instant now;
  private boolean live;
  private final List<OverviewCard> questions = new ArrayList<>();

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

  /** Gives our own absences their reasons. The log is read while the page is written. */
  @CanIgnoreReturnValue
  public Report auditedBy(OwnAudit log) {
    audit = log;
    return this;
  }

  /** Puts a sentence above everything else, such as that the traffic is generated. */
  @CanIgnoreReturnValue
  public Report withNotice(String sentence) {
    notice = sentence;
    return this;
  }

  /** Adds a card for a question. A peer's own page has none, since an answer reaches no history. */
  @CanIgnoreReturnValue
  public Report withQuestion(String heading, Instant asked, List<String> answer) {
    questions.add(
        new OverviewCard(
            heading,
            "seen",
            null,
            Sentence.of("Asked at %s.", asked),
            List.of(),
            answer.stream().map(line -> Sentence.of("%s", line)).toList(),
            "",
            List.of(),
            null,
            null));
    return this;
  }

  /** Has the page say so if its latest window is long past by then. */
  @CanIgnoreReturnValue
  public Report madeAt(Instant time) {
    now = time;
    return this;
  }

  /** Has the page keep itself up to date, from {@link LiveReport}. */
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
    PageContent content = content();
    return new Written(Html.of(content), content.report().overview().summary());
  }

  PageContent content() {
    // Nothing later may show, such as how an incident that is going on will end.
    History known = history.before(span.until());
    String self = known.self();
    List<Excerpt> jobs =
        known.jobs().stream()
            .map(
                job -> new Excerpt(job, job.timeline().indexOf(span.since()), known.isCurrent(job)))
            .filter(excerpt -> excerpt.from() <= excerpt.last())
            .toList();

    Charts charts = new Charts(self, jobs, detector);
    List<KeyTable> events = jobs.stream().flatMap(job -> KeyTable.of(job, self).stream()).toList();
    Instant present = now != null && now.isBefore(span.until()) ? now : null;
    Overview overview =
        jobs.isEmpty()
            ? Overview.EMPTY
            : Overview.of(
                new LatestWindows(self, jobs, charts.judged()),
                charts.charted(),
                events,
                detector,
                audit,
                present);
    PageData data =
        new PageData(
            PageData.VERSION,
            self,
            known.federation(),
            notice,
            live,
            now == null ? null : now.getEpochSecond(),
            jobs.stream().mapToLong(job -> job.start().getEpochSecond()).min().orElse(0),
            jobs.stream().mapToLong(job -> job.end().getEpochSecond()).max().orElse(0),
            jobs.stream().mapToLong(job -> job.terms().windowSeconds()).min().orElse(0),
            Wording.method(detector),
            overview.with(questions),
            jobs.stream().map(job -> RosterRuns.of(job, self, audit)).toList(),
            charts.lines(),
            jobs.stream().flatMap(job -> Distribution.of(job, charts.charted()).stream()).toList(),
            events,
            explanations);
    return new PageContent(Html.SCRIPT_HASH, data, charts.columns());
  }
}
