package org.sepia.inputpeer.internal.daemon;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import org.sepia.capture.internal.BadInputException;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.daemon.journal.Sharing;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.results.internal.store.Problems;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides the peer's part in each batch that is due: reads its data on a worker, keeps that for any
 * later jobs, and journals a submission or an abstention. It reads one window of each data source
 * at a time, and one batch from what was kept.
 */
final class WindowReader {
  private static final Logger LOG = LoggerFactory.getLogger(WindowReader.class);

  private final NodeEnvironment environment;
  private final InputJournal journal;
  private final Decisions approvals;
  private final Map<String, Feed> feeds;
  private final LookBack lookBack;
  private final KeptFeed kept;
  private final Problems problems;
  private final FeedProblems feedProblems;
  private final InputMetrics metrics;
  private final Map<String, OpenWindow> busy = new TreeMap<>();

  /** Runs on the node's thread what a worker has finished. */
  private final Executor loop;

  private boolean presumed;

  WindowReader(
      NodeEnvironment environment,
      Executor loop,
      InputJournal journal,
      Decisions approvals,
      Map<String, Feed> feeds,
      LookBack lookBack,
      Problems problems,
      InputMetrics metrics) {
    this.environment = environment;
    this.loop = loop;
    this.journal = journal;
    this.approvals = approvals;
    this.feeds = feeds;
    this.lookBack = lookBack;
    this.kept = new KeptFeed(environment.self(), journal, lookBack);
    this.problems = problems;
    this.feedProblems = new FeedProblems(journal, feeds.keySet(), problems);
    this.metrics = metrics;
  }

  /** A fifth of the wait is left, so that an abstention still spares the others some of it. */
  static Instant cutoff(Batch batch) {
    return batch.deadline().minus(batch.edition().timing().deadline().dividedBy(5));
  }

  /**
   * Starts on those that are due, oldest first, but on those that are still in time before the
   * rest, and on replays last.
   */
  void advance(Collection<OpenWindow> windows, Instant now) {
    presumed = presumed || problems.attempt("budget", () -> presume(now));
    if (!presumed) {
      return;
    }
    windows.forEach(feedProblems::noteHandedIn);
    List<OpenWindow> due =
        windows.stream()
            .filter(
                window ->
                    (window.awaitsPart(now) || window.awaitsKeeping) && window.reading.isDue(now))
            .sorted(
                Comparator.comparing(
                        (OpenWindow window) -> window.batch.kind() == JobGroup.Kind.REPLAY)
                    .thenComparing(window -> now.isAfter(window.batch.deadline())))
            .toList();
    for (OpenWindow window : due) {
      if (!busy.containsKey(window.source()) && !KeptFeed.awaitsWindows(window, windows)) {
        window.reading.tried(now);
        problems.attempt("deciding", () -> begin(window));
      }
    }
  }

  /** Once, before anything is shared. */
  private void presume(Instant now) {
    if (journal.budget().isLimited()) {
      Map<String, String> decisions = approvals.get();
      journal.presumeCharges(
          environment.editions().get(),
          environment.self(),
          job -> PeerFile.approves(decisions, job),
          now);
    }
  }

  private List<JobTerms> approved(List<JobTerms> jobs) {
    return Consent.approved(jobs, approvals.get()).stream()
        .filter(job -> !job.scope().without().contains(environment.self()))
        .toList();
  }

  private void begin(OpenWindow window) {
    Batch batch = window.batch;
    Instant now = environment.clock().instant();
    List<JobTerms> shared;
    List<JobTerms> later;
    try {
      shared =
          window.awaitsPart(now) && !isBarred(window)
              ? journal
                  .budget()
                  .affordable(batch, kept.withoutResult(batch, approved(batch.jobs())))
              : List.of();
      later = window.awaitsKeeping ? lackingJobs(batch) : List.of();
    } catch (ConfigException e) {
      missed(window, String.valueOf(e.getMessage()));
      return;
    }
    if (window.awaitsKeeping && (later.isEmpty() || !now.isBefore(batch.expiry()))) {
      endKeeping(window);
    }
    if (!window.source().isEmpty()
        && approved(batch.jobs()).isEmpty()
        && approved(batch.laterJobs()).isEmpty()) {
      feedProblems.clear(batch.data()); // which nothing needs any more
      feedProblems.noteUnmet(batch.data(), List.of());
      problems.clear("keeping " + batch.data());
    }
    if (shared.isEmpty() && !window.awaitsKeeping) {
      return;
    }
    Feed feed = window.source().isEmpty() ? kept.of(shared) : feeds.get(batch.data());
    if (feed == null) {
      missed(
          window, "No feed is set for this data source, and 'sepia submit' gave nothing in time.");
      return;
    }
    busy.put(window.source(), window);
    environment.workers().execute(() -> read(feed, window, shared, later));
  }

  /** A store that cannot be read holds up no window's own jobs. */
  private List<JobTerms> lackingJobs(Batch batch) {
    List<JobTerms> jobs = approved(batch.laterJobs());
    try {
      return lookBack.lacking(batch, jobs);
    } catch (UncheckedIOException e) {
      return jobs;
    }
  }

  private void read(Feed feed, OpenWindow window, List<JobTerms> shared, List<JobTerms> later) {
    Batch batch = window.batch;
    Runnable next = () -> missed(window, "Reading the data failed unexpectedly.");
    try {
      Reading reading = feed.read(batch).orElse(null);
      if (reading == null) {
        String why = feed.whyNothing(batch);
        next = () -> missed(window, why);
        return;
      }
      loop.execute(() -> feedProblems.noteUnmet(window.source(), reading.unmet().values()));
      keep(window, later, reading);
      next = () -> {};
      if (!shared.isEmpty()) {
        List<String> names = Lists.transform(shared, JobTerms::name);
        Sharing sharing = reading.share(batch, job -> names.contains(job.name()));
        next = () -> submit(window, sharing);
      }
    } catch (BadInputException | RuntimeException e) {
      feed.failed(e);
      String why = Objects.requireNonNullElse(e.getMessage(), e.toString());
      next = () -> missed(window, why);
    } catch (OutOfMemoryError e) {
      feed.failed(e);
      // For good: reading it again, also after a restart, would end the same way.
      next =
          () -> {
            abstain(window, "Reading the data ran out of memory; give Java more with -Xmx.");
            throw e;
          };
    } finally {
      Runnable step = next;
      loop.execute(
          () -> {
            busy.remove(window.source());
            problems.attempt("deciding", step);
          });
    }
  }

  /** On a worker. If the disk fails, the window is read again until it expires. */
  private void keep(OpenWindow window, List<JobTerms> later, Reading reading) {
    if (later.isEmpty()) {
      return;
    }
    try {
      lookBack.keep(window.batch, later, reading);
      loop.execute(
          () -> {
            problems.clear("keeping " + window.batch.data());
            feedProblems.clear(window.batch.data());
            endKeeping(window);
          });
    } catch (UncheckedIOException | IllegalArgumentException e) {
      loop.execute(
          () ->
              problems.raise(
                  "keeping " + window.batch.data(),
                  "The data of %s could not be kept for later jobs: %s"
                      .formatted(window.batch.data(), e.getMessage())));
    }
  }

  private void endKeeping(OpenWindow window) {
    window.awaitsKeeping = false;
    release(window);
  }

  /** Lets a feed forget a window that nothing more is read of. */
  private void release(OpenWindow window) {
    Feed feed = feeds.get(window.source());
    if (feed != null && !window.awaitsKeeping && (window.hasPart() || window.isDecided())) {
      feed.journalled(window.batch);
    }
  }

  private void submit(OpenWindow window, Sharing sharing) {
    Instant now = environment.clock().instant();
    Batch batch = window.batch;
    // Reading took time, in which an edition or approval may have gone, or the clock been set back.
    if (!window.isLive(now)
        || batch.due().isAfter(now)
        || environment.editions().get().find(batch.id()).isEmpty()
        || isBarred(window)
        || batch.jobs().stream()
            .anyMatch(
                job ->
                    SubmissionId.covers(sharing.id(), batch, job)
                        && !PeerFile.approves(approvals.get(), job))) {
      return;
    }
    window.whyNothing = "The shares could not be written to the disk.";
    if (decide(
            "submitting",
            window,
            () -> journal.submit(sharing.withheldFrom(approvals.distrusted()), now))
        && window.submission() != null) {
      problems.clear("journal");
      feedProblems.clear(window.source());
      metrics.submitted(batch);
      LOG.info(batch.asker().isPresent() ? "Answering the {}." : "Submitting the {}.", batch);
    }
  }

  private boolean isBarred(OpenWindow window) {
    Editions editions = environment.editions().get();
    Optional<String> obstacle =
        Consent.obstacle(window.batch, approvals.get(), journal, editions)
            .or(() -> kept.obstacle(window, approved(window.batch.jobs()), editions))
            .or(
                () ->
                    journal
                        .budget()
                        .obstacle(
                            window.batch,
                            kept.withoutResult(window.batch, approved(window.batch.jobs()))));
    obstacle.ifPresent(why -> abstain(window, why));
    return obstacle.isPresent();
  }

  /** The reason may quote the data, so it goes to the audit log alone. */
  private void missed(OpenWindow window, String cause) {
    String why =
        window.predates == null
            ? cause
            : "This peer first ran at %s, after the window had begun. %s"
                .formatted(window.predates, cause);
    window.whyNothing = why;
    Instant now = environment.clock().instant();
    if (now.isBefore(patience(window))) {
      return;
    }
    boolean lost = window.awaitsKeeping;
    if (window.quorums.isEmpty()) {
      problems.attempt(
          "journal",
          () -> journal.end(window.batch, "Nothing is kept of this window. " + why, now));
    } else if (window.awaitsPart(now)) {
      lost |= abstain(window, why);
    }
    if (window.awaitsKeeping) {
      endKeeping(window);
    }
    if (lost && !window.source().isEmpty()) {
      feedProblems.missed(window);
    }
  }

  /** A feed that replays has as long for a window from before a restart as for any other. */
  private Instant patience(OpenWindow window) {
    Batch batch = window.batch;
    if (batch.kind() == JobGroup.Kind.REPLAY || batch.kind() == JobGroup.Kind.QUESTION) {
      return batch.due(); // nothing more will come
    }
    Feed feed = feeds.get(window.source());
    Duration missed = Duration.between(batch.end(), window.opened);
    return feed != null && feed.replays() && missed.toSeconds() > 0
        ? cutoff(batch).plus(missed)
        : cutoff(batch);
  }

  @CanIgnoreReturnValue
  private boolean abstain(OpenWindow window, String why) {
    window.whyNothing = why;
    boolean abstained =
        decide(
                "journal",
                window,
                () -> journal.abstain(window.batch, why, environment.clock().instant()))
            && window.submission() == null;
    if (abstained) {
      metrics.abstained(window.batch);
      LOG.info("Abstaining from the {}.", window.batch);
    }
    return abstained;
  }

  /** Each kind of write has its topic, as a disk may have room for one and not for the other. */
  private boolean decide(String topic, OpenWindow window, Runnable writing) {
    if (!problems.attempt(topic, writing)) {
      return false;
    }
    window.refresh(journal);
    release(window);
    return true;
  }

  /** Of the feeds that some job needs, and of what is being read. */
  List<String> problems(Instant now) {
    Editions editions = environment.editions().get();
    List<String> found = new ArrayList<>();
    feeds.forEach(
        (data, feed) -> {
          List<JobTerms> jobs =
              editions.atOrLatest(now).jobs().stream()
                  .filter(job -> job.data().equals(data))
                  .toList();
          if (jobs.isEmpty()
              || !jobs.stream().allMatch(job -> Consent.isDeclined(job, approvals.get()))) {
            found.addAll(feed.problems());
          }
        });

    busy.values().stream()
        .filter(
            window ->
                now.isAfter(window.batch.deadline())
                    && window.opened.isBefore(window.batch.deadline()))
        .forEach(
            window ->
                found.add(
                    "The %s is still being read after its deadline; check the feed's disk, or have the deadline raised."
                        .formatted(window.batch)));
    return found;
  }

  /** By data source and reason. */
  Map<String, Map<String, Long>> leftOut() {
    return new TreeMap<>(Maps.transformValues(feeds, Feed::leftOut));
  }

  void close() {
    feeds.values().forEach(Feed::close);
  }
}
