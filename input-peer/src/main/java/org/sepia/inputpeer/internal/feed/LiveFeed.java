package org.sepia.inputpeer.internal.feed;

import static java.util.stream.Collectors.toMap;

import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.summary.KeyBudget;

/** A feed's continuous sources, read by a thread of their own until it is closed. */
public final class LiveFeed implements Feed {
  private static final long IDLE_NANOS = Duration.ofMillis(1).toNanos();
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final DataSetup setup;
  private final EventWindows windows;
  private final Thread thread;
  private volatile boolean stopping;

  private LiveFeed(DataSetup setup, EventWindows windows) {
    this.setup = setup;
    this.windows = windows;
    thread = new Thread(this::run, "sepia-feed-" + setup.data());
    thread.setDaemon(true);
  }

  /** Keeps its bookmarks in a private folder, which exists. */
  public static LiveFeed start(
      DataSetup setup, Supplier<Editions> editions, Clock clock, Path state) {
    LiveFeed feed =
        new LiveFeed(
            setup,
            new EventWindows(
                setup.data(),
                setup.sources(),
                setup.rules(),
                batch -> setup.afresh().begin(batch),
                new KeyBudget(setup.memory() / 2), // the sources' queues and tables need room too
                editions,
                clock,
                state.resolve("feed-" + setup.data() + ".json")));
    feed.thread.start();
    return feed;
  }

  private void run() {
    try {
      while (!stopping) {
        if (!windows.turn()) {
          LockSupport.parkNanos(IDLE_NANOS);
        }
      }
    } finally {
      windows.close();
    }
  }

  EventWindows windows() {
    return windows;
  }

  boolean isRunning() {
    return thread.isAlive();
  }

  @Override
  public Optional<Reading> read(Batch batch) throws BadInputException {
    Optional<CollectorPart> part = windows.read(batch);
    if (part.isEmpty()) {
      return Optional.empty();
    }
    Reading reading = part.get().whole(setup.data(), setup.rules());
    if (batch.laterJobs().isEmpty()
        || part.get().neverShare().containsAll(setup.afresh().neverShare())) {
      return Optional.of(reading);
    }
    // The longer list cannot be applied to these totals afterwards.
    return Optional.of(
        reading.leavingOut(
            batch.laterJobs().stream()
                .filter(job -> reading.has(job) && !JobSettings.hasListableKeys(job))
                .collect(
                    toMap(
                        JobTerms::name,
                        job ->
                            "Nothing of this window is kept for the job %s, as the never-share list grew during it."
                                .formatted(job.name())))));
  }

  @Override
  public String whyNothing(Batch batch) {
    if (!isRunning()) {
      return "The feed had stopped; the log says why.";
    }
    return windows.isBehind(batch)
        ? "The peer was overloaded: it had not read its sources up to the end of this window in time. Give it more processor time or heap, or divide the sources among several collectors."
        : Feed.super.whyNothing(batch);
  }

  @Override
  public boolean replays() {
    return true;
  }

  @Override
  public void journalled(Batch batch) {
    windows.journalled(batch);
  }

  @Override
  public Map<String, Long> leftOut() {
    return windows.leftOut();
  }

  @Override
  public List<String> problems() {
    return isRunning()
        ? windows.problems()
        : List.of(
            "The sources of %s are no longer read; the log says why. Restart the peer."
                .formatted(setup.data()));
  }

  @Override
  public void close() {
    stopping = true;
    Uninterruptibles.joinUninterruptibly(thread, PATIENCE);
  }
}
