package org.sepia.inputpeer.internal.daemon;

import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.sepia.capture.internal.BadInputException;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.daemon.journal.Sharing;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.results.internal.store.Problems;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides the peer's part in each window that has ended: reads the feed on a worker, one window of
 * each data at a time, and journals a submission or an abstention.
 */
final class WindowReader {
  private static final Logger LOG = LoggerFactory.getLogger(WindowReader.class);

  private final NodeEnvironment world;
  private final InputJournal journal;
  private final Supplier<Map<String, String>> approvals;
  private final Map<String, Feed> feeds;
  private final Problems problems;
  private final InputMetrics metrics;
  private final Map<String, OpenWindow> busy = new TreeMap<>();

  /** By data, the start of the window that its problem is about. */
  private final Map<String, Instant> lacked = new TreeMap<>();

  /** Runs on the node's thread what a worker has finished. */
  private final Executor loop;

  WindowReader(
      NodeEnvironment world,
      Executor loop,
      InputJournal journal,
      Supplier<Map<String, String>> approvals,
      Map<String, Feed> feeds,
      Problems problems,
      InputMetrics metrics) {
    this.world = world;
    this.loop = loop;
    this.journal = journal;
    this.approvals = approvals;
    this.feeds = feeds;
    this.problems = problems;
    this.metrics = metrics;
  }

  /** A fifth of the wait is left, so that an abstention still spares the others some of it. */
  static Instant cutoff(Batch batch) {
    return batch.deadline().minus(batch.edition().timing().deadline().dividedBy(5));
  }

  /** Starts on those that are due, oldest first, but on those that are still in time before all. */
  void advance(Collection<OpenWindow> windows, Instant now) {
    windows.forEach(this::noteHandedIn);
    List<OpenWindow> due =
        windows.stream()
            .filter(window -> !window.hasPart() && window.isLive(now) && window.reading.isDue(now))
            .sorted(Comparator.comparing(window -> now.isAfter(window.batch.deadline())))
            .toList();
    for (OpenWindow window : due) {
      if (!busy.containsKey(window.batch.data())) {
        window.reading.tried(now);
        problems.attempt("deciding", () -> begin(window));
      }
    }
  }

  /** What {@code sepia submit} journals does not pass through {@link #submit}. */
  private void noteHandedIn(OpenWindow window) {
    String data = window.batch.data();
    Instant start = lacked.get(data);
    if (start != null && window.submission() != null && window.batch.start().isAfter(start)) {
      lacked.remove(data);
      problems.clear("feed " + data);
    }
  }

  private void begin(OpenWindow window) {
    Batch batch = window.batch;
    Feed feed = feeds.get(batch.data());
    if (isBarred(window)) {
      return;
    }
    if (feed == null) {
      missed(window, "No feed is set for this data, and 'sepia submit' gave nothing in time.");
      return;
    }
    busy.put(batch.data(), window);
    world.workers().execute(() -> read(feed, window));
  }

  private void read(Feed feed, OpenWindow window) {
    Runnable next = () -> missed(window, "Reading the data failed unexpectedly.");
    try {
      Optional<Sharing> sharing =
          feed.read(window.batch).map(reading -> reading.share(window.batch));
      if (sharing.isPresent()) {
        next = () -> submit(window, sharing.get());
      } else {
        String why = feed.whyNothing(window.batch);
        next = () -> missed(window, why);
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
            busy.remove(window.batch.data());
            problems.attempt("deciding", step);
          });
    }
  }

  private void submit(OpenWindow window, Sharing sharing) {
    Instant now = world.clock().instant();
    // Reading took time, in which an edition or approval may have gone, or the clock been set back.
    if (!window.isLive(now)
        || window.batch.end().isAfter(now)
        || world.editions().get().find(window.batch.id()).isEmpty()
        || isBarred(window)) {
      return;
    }
    window.excuse = "The shares could not be written to the disk.";
    if (decide("submitting", window, () -> journal.submit(sharing, now))) {
      problems.clear("journal");
      problems.clear("feed " + window.batch.data());
      metrics.submitted(window.batch);
      LOG.info("Submitting the {}.", window.batch);
    }
  }

  private boolean isBarred(OpenWindow window) {
    Optional<String> obstacle = Consent.obstacle(window.batch, approvals.get(), journal);
    obstacle.ifPresent(why -> abstain(window, why));
    return obstacle.isPresent();
  }

  /** The reason may quote the data, so it goes to the audit log alone. */
  private void missed(OpenWindow window, String why) {
    window.excuse = why;
    Batch batch = window.batch;
    if (!world.clock().instant().isBefore(patience(window))
        && abstain(window, why)
        && window.opened.isBefore(batch.deadline())) {
      lacked.put(batch.data(), batch.start());
      problems.raise(
          "feed " + batch.data(),
          "There was no usable data for the %s, so this peer abstained; 'sepia audit' says why."
              .formatted(batch));
    }
  }

  /** A feed that replays has as long for a window from before a restart as for any other. */
  private Instant patience(OpenWindow window) {
    Batch batch = window.batch;
    Feed feed = feeds.get(batch.data());
    Duration missed = Duration.between(batch.end(), window.opened);
    return feed != null && feed.replays() && missed.toSeconds() > 0
        ? cutoff(batch).plus(missed)
        : cutoff(batch);
  }

  @CanIgnoreReturnValue
  private boolean abstain(OpenWindow window, String why) {
    window.excuse = why;
    boolean abstained =
        decide("journal", window, () -> journal.abstain(window.batch, why, world.clock().instant()))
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
    Feed feed = feeds.get(window.batch.data());
    if (feed != null) {
      feed.journalled(window.batch);
    }
    return true;
  }

  /** Of the edition in effect and those to come, so that the operator hears in good time. */
  List<String> problems(Instant now) {
    Editions editions = world.editions().get();
    int current = editions.at(now).map(Edition::number).orElse(0);
    Set<String> found = new LinkedHashSet<>();
    for (Edition edition : editions.all()) {
      if (edition.number() >= current) {
        for (String data : edition.data()) {
          Consent.lacking(new Batch(edition, data, now).jobs(), approvals.get())
              .ifPresent(found::add);
        }
      }
    }
    feeds.values().forEach(feed -> found.addAll(feed.problems()));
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
    return List.copyOf(found);
  }

  /** By data and reason. */
  Map<String, Map<String, Long>> leftOut() {
    return new TreeMap<>(Maps.transformValues(feeds, Feed::leftOut));
  }

  void close() {
    feeds.values().forEach(Feed::close);
  }
}
