package org.sepia.inputpeer.internal.daemon;

import com.google.common.collect.Comparators;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.daemon.internal.doctor.Finding;
import org.sepia.federation.internal.config.ConfigTable;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;

/** For {@code sepia doctor}: whether an input peer would start, and would find its data. */
public final class FeedChecks {
  private static final String CHECK = "feed";

  /** The latest window's file may be unfinished, and a collector may have skipped one. */
  private static final int RECENT_WINDOWS = 3;

  private FeedChecks() {}

  /** Reads no data. */
  public static List<Finding> examine(PeerFile peer, Instant now) {
    try {
      PeerSetup setup = new PeerSetup(peer);
      Editions editions = EditionArchive.view(peer);
      setup.check(editions);
      List<Finding> found = new ArrayList<>();
      for (String data : editions.latest().data()) {
        ConfigTable table = peer.source(data);
        setup
            .pattern(data)
            .ifPresent(files -> found.add(recent(data, files, editions.latest().timing(), now)));
        Stream.of("directory", "follow", "summaries")
            .flatMap(key -> table.paths(key).stream())
            .forEach(path -> found.add(readable(data, path)));
        if (!setup.hasFeed(data)) {
          found.add(
              Finding.ok(
                  CHECK,
                  "[data.%s] names no feed, so this peer abstains unless 'sepia submit' hands in the window."
                      .formatted(data)));
        }
      }
      found.addAll(fromJournal(peer, editions.atOrLatest(now), now));
      return found;
    } catch (IllegalArgumentException | UncheckedIOException e) {
      return List.of(Finding.problem(CHECK, String.valueOf(e.getMessage())));
    }
  }

  /** What was clipped in the last day or period. */
  private static List<Finding> fromJournal(PeerFile peer, Edition edition, Instant now) {
    if (Files.notExists(InputJournal.file(peer.state()))) {
      return List.of();
    }
    List<Finding> found = new ArrayList<>();
    try (InputJournal journal = InputJournal.open(peer.state())) {
      for (JobTerms job : edition.jobs()) {
        journal
            .audit()
            .clipping(
                job.name(),
                now.minus(
                    Comparators.max(Duration.ofDays(1), job.every(edition.timing().window()))))
            .ifPresent(
                last ->
                    found.add(
                        Finding.warning(
                            "bounds",
                            "The input of %s was last clipped at %s: %s."
                                .formatted(job.name(), last.getKey(), last.getValue()))));
      }
    }
    return found;
  }

  private static Finding recent(String data, FilePattern pattern, Timing timing, Instant now) {
    List<Path> files =
        IntStream.rangeClosed(1, RECENT_WINDOWS)
            .mapToObj(back -> timing.windowOf(now).minus(timing.window().multipliedBy(back)))
            .map(pattern::name)
            .toList();
    return files.stream()
        .filter(Files::exists)
        .findFirst()
        .map(file -> readable(data, file))
        .orElse(
            Finding.warning(
                CHECK,
                "None of the last %s windows of %s has a file, such as %s; check files, time-zone, this user's rights and the collector."
                    .formatted(RECENT_WINDOWS, data, files.get(0))));
  }

  private static Finding readable(String data, Path path) {
    return Files.isReadable(path)
        ? Finding.ok(CHECK, "This user can read %s, for %s.".formatted(path, data))
        : Finding.warning(
            CHECK,
            "This user cannot read %s, for %s; check the path and its rights."
                .formatted(path, data));
  }
}
