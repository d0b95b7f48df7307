package org.sepia.inputpeer.internal.feed;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.sepia.capture.internal.BadInputException;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the sources of a peer's file and writes a summary of each window. It needs no key. */
public final class Summariser implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Summariser.class);

  private final String part;
  private final SummaryFolder folder;
  private final List<LiveFeed> feeds = new ArrayList<>();
  private final Instant started;
  private Set<String> told = Set.of();

  /** Starts the sources, and keeps their bookmarks in the file's state folder. */
  public Summariser(
      PeerFile file, String part, Path out, Supplier<Editions> editions, Clock clock) {
    this.part = part;
    started = clock.instant();
    List<DataSetup> setups =
        file.sources().keySet().stream()
            .map(data -> new DataSetup(file, data))
            .filter(setup -> !setup.sources().isEmpty())
            .toList();
    if (setups.isEmpty()) {
      throw new ConfigException(
          file.path().toString(),
          "no [data.NAME] has a continuous source",
          "add one, such as directory = \"/var/flows\"");
    }
    setups.forEach(setup -> setup.check(editions.get()));
    folder = new SummaryFolder(PrivateFiles.folder(out));
    Path state = PrivateFiles.folder(file.state());
    setups.forEach(setup -> feeds.add(LiveFeed.start(setup, editions, clock, state)));
  }

  /** Writes the windows that have closed, and says whether the sources are still being read. */
  public boolean advance() {
    Set<String> problems = new LinkedHashSet<>();
    for (LiveFeed feed : feeds) {
      problems.addAll(feed.problems());
      for (Batch batch : feed.windows().closed()) {
        try {
          write(feed, batch);
          feed.journalled(batch);
          folder.expire(batch);
        } catch (UncheckedIOException e) {
          problems.add(String.valueOf(e.getMessage()));
        }
      }
    }
    Sets.difference(problems, told).forEach(problem -> LOG.warn("{}", problem));
    told = problems;
    return feeds.stream().allMatch(LiveFeed::isRunning);
  }

  private void write(LiveFeed feed, Batch batch) {
    try {
      Optional<CollectorPart> seen = feed.windows().read(batch);
      if (seen.isPresent()) {
        CollectorPart all = seen.get();
        Reading reading = writable(batch, all.reading());
        folder.write(
            batch, part, new CollectorPart(reading, all.silent(), all.shards(), all.neverShare()));
        reading.unmet().values().forEach(sentence -> LOG.warn("{}", sentence));
        LOG.info("Summarised the {}; left out so far: {}.", batch, feed.leftOut());
      }
    } catch (BadInputException e) {
      if (batch.end().isAfter(started)) {
        LOG.warn("No summary of the {}. {}", batch, e.getMessage());
      }
    }
  }

  /**
   * A summary has no flag for dropped keys: the peer can tell only by its being beyond bounds. A
   * job with noise is left out if any were dropped, as no cap bounds their effect.
   */
  static Reading writable(Batch batch, Reading reading) throws BadInputException {
    Map<String, String> noisy = new HashMap<>();
    for (JobTerms job : Iterables.concat(batch.jobs(), batch.laterJobs())) {
      if (!reading.has(job) || !reading.shed().contains(job.name())) {
        continue;
      }
      if (job.layout().isNoisy()) {
        noisy.put(
            job.name(),
            "The job %s is left out. %s".formatted(job.name(), Reading.UNFIT_FOR_NOISE));
      } else if (job.job().bounds().admits(reading.input(job))) {
        throw new BadInputException(
            "Job " + job.name(),
            "its input is not exact, which a summary cannot show ("
                + String.join(" ", reading.warnings())
                + ")",
            "mend that cause");
      }
    }
    return reading.leavingOut(noisy);
  }

  @Override
  public void close() {
    feeds.forEach(LiveFeed::close);
  }
}
