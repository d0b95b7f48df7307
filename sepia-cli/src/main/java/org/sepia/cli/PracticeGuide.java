package org.sepia.cli;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.config.Values;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;

/** What {@code sepia practice} suggests trying. */
record PracticeGuide(PracticeFolder practice, List<PeerProcess> daemons) {
  String text() {
    PeerFile viewer = practice.viewer();
    Edition edition = practice.edition();
    StringBuilder text =
        new StringBuilder("All are running, and each logs to practice.log in its folder.\n");
    if (viewer.monitor() != null) {
      text.append(
          "The live report of %s: http://%s/\n"
              .formatted(viewer.name(), Values.spell(viewer.monitor())));
    }
    text.append("\nOnce a scanner is revealed, try these in another terminal.\n");
    text.append("\nWhat has been found:\n  sepia sightings%s\n".formatted(config(viewer)));
    if (edition.jobs().stream().anyMatch(JobTerms::isQuestion)) {
      text.append(
          "\nAsk who else has seen some addresses:\n  sepia ask%s %s\n"
              .formatted(config(viewer), quote(practice.indicators())));
    }
    if (edition.outagesSurvived() > 0) {
      PeerProcess first = daemons.get(0);
      text.append(
          "\nKill a privacy peer, see the results go on, and start it again:\n  kill -KILL %s\n  sepia results%s\n  sepia privacy-peer%s\n"
              .formatted(first.process().pid(), config(viewer), config(first.peer())));
    }
    Path keepers = practice.folder().resolve(FederationCommand.FILE).normalize();
    if (Files.exists(keepers) && edition.job("top-ports").isEmpty()) {
      text.append("\nPropose an edition with a new job, and accept it for each member:\n");
      text.append(
          "  sepia federation add --job top-ports protocol=top-k feature=dst-port k=3 max-events=200 \\\n    --effective 2m -f %s --propose %s\n"
              .formatted(quote(keepers), quote(home(viewer))));
      Multimaps.index(
              Iterables.concat(
                  practice.inRole(Role.INPUT_PEER), practice.inRole(Role.PRIVACY_PEER)),
              peer -> edition.organisation(peer.name()))
          .asMap()
          .values()
          .forEach(
              peers ->
                  text.append(
                      "  sepia federation fetch --approve%s\n"
                          .formatted(
                              peers.stream()
                                  .map(PracticeGuide::config)
                                  .collect(Collectors.joining()))));
    }
    return text.toString();
  }

  /** For a daemon that has ended while the others run. */
  static String ending(PeerProcess daemon) {
    PeerFile peer = daemon.peer();
    return "%s has ended with status %s. To start it again: sepia %s%s\n"
        .formatted(peer.name(), daemon.process().exitValue(), peer.role(), config(peer));
  }

  private static String config(PeerFile peer) {
    return " -c " + quote(home(peer));
  }

  private static Path home(PeerFile peer) {
    return peer.path().resolveSibling("");
  }

  /** As one word for a shell, which no command takes for an option. */
  static String quote(Path path) {
    String word = BadInputException.escape(path.toString()).replaceFirst("^-", "./-");
    return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
