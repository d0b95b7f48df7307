package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.config.TextFiles;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.local.internal.demo.PracticeTraffic;
import org.sepia.mpc.ComputationException;
import org.sepia.results.internal.sightings.Sighting;
import org.sepia.results.internal.store.Span;
import org.sepia.results.internal.text.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia practice}. */
@Command(
    name = "practice",
    description =
        "Run a federation of real daemons on this machine, with generated traffic, until Ctrl-C.",
    footerHeading = "%nExample:%n",
    footer = "  sepia practice")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class PracticeCommand implements Callable<Void> {
  /** Results, journals and logs only grow, so one that was forgotten must end. */
  private static final Duration LONGEST = Duration.ofHours(4);

  private static final Duration POLL = Duration.ofMillis(250);

  @ParentCommand Sepia sepia;

  @Parameters(
      paramLabel = "DIR",
      arity = "0..1",
      description =
          "A new or empty folder, in which a federation is set up; or one that has all the peers of one on loopback (default: sepia-practice).")
  Path folder = Path.of("sepia-practice");

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "Where a new federation starts looking for free ports (default: 27441).")
  int port = 27_441;

  private final CountDownLatch stop = new CountDownLatch(1);
  private final List<PeerProcess> daemons = new ArrayList<>();
  private final Set<String> told = new HashSet<>();
  private Instant generatedUntil = Instant.MIN;

  @Override
  public @Nullable Void call() throws BadInputException {
    checkArgument(port > 0 && port < 1 << 16, "Give a --port from 1 to 65535.");
    try {
      if (Files.notExists(folder) || isEmpty(folder)) {
        PracticeFolder.create(folder, port);
      }
      PracticeFolder practice = PracticeFolder.open(folder);
      if (Files.notExists(practice.indicators())) {
        TextFiles.create(practice.indicators(), PracticeTraffic.INDICATORS, false);
      }
      Foreground.onStop(stop::countDown);
      try {
        run(practice);
      } finally {
        PeerProcess.stop(daemons);
      }
    } catch (IOException e) {
      throw new BadInputException(
          folder.toString(), "it cannot be used (" + e + ")", "name a new folder");
    }
    sepia.terminal.print(
        "Stopped. 'sepia practice %s' carries on with the same federation.\n"
            .formatted(PracticeGuide.quote(folder)));
    return null;
  }

  private static boolean isEmpty(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.findAny().isEmpty();
    }
  }

  private void run(PracticeFolder practice) throws IOException, BadInputException {
    Instant began = Instant.now();
    sepia.terminal.print(
        "Starting %s and %s on generated traffic.\n"
            .formatted(
                Text.count(practice.inRole(Role.PRIVACY_PEER).size(), "privacy peer"),
                Text.count(practice.inRole(Role.INPUT_PEER).size(), "input peer")));
    for (PeerFile peer : practice.peers()) {
      daemons.add(PeerProcess.start(peer));
    }
    while (!daemons.stream().allMatch(PeerProcess::hasStarted)) {
      if (!proceeds(practice)) {
        return;
      }
      for (PeerProcess daemon : daemons) {
        if (!daemon.process().isAlive()) {
          throw new ComputationException(
              daemon.peer().name() + " did not start. " + daemon.lastWords());
        }
      }
    }
    sepia.terminal.print(
        new PracticeGuide(practice, daemons).text()
            + "\nCtrl-C stops them all, as does the end of %s.\n\n"
                .formatted(Text.count(LONGEST.toHours(), "hour")));
    try (InputJournal journal = SpanOptions.journal(practice.viewer())) {
      while (proceeds(practice) && Instant.now().isBefore(began.plus(LONGEST))) {
        daemons.stream()
            .filter(daemon -> !daemon.process().isAlive())
            .map(PracticeGuide::ending)
            .forEach(this::tellOnce);
        for (Sighting found :
            journal
                .sightings()
                .search(
                    null,
                    null,
                    new Span(practice.edition().timing().windowOf(began), Instant.MAX),
                    20)) {
          if (found.peers() != null) {
            tellOnce(
                "The job %s has revealed %s.\n"
                    .formatted(found.job(), BadInputException.escape(found.key())));
          }
        }
      }
    }
  }

  /** Keeps the traffic coming, pauses, and says whether nobody has asked to stop. */
  private boolean proceeds(PracticeFolder practice) throws IOException {
    if (!Instant.now().isBefore(generatedUntil)) {
      generatedUntil = practice.generate(Instant.now());
    }
    return !Uninterruptibles.awaitUninterruptibly(stop, POLL);
  }

  private void tellOnce(String line) {
    if (told.add(line)) {
      sepia.terminal.print(line);
    }
  }
}
