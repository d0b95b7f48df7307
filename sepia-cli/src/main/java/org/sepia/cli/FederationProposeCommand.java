package org.sepia.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.daemon.internal.proposal.Proposer;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.inputpeer.internal.feed.JobSettings;
import org.sepia.mpc.ComputationException;
import org.sepia.results.internal.store.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia federation propose}, and what {@code --propose} does. */
@Command(
    name = "propose",
    description =
        "Hand an edition to the privacy peers, from which the members fetch it. It replaces this member's earlier proposal.",
    footerHeading = "%nExample:%n",
    footer = "  sepia federation propose --config input federation.toml")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class FederationProposeCommand implements Runnable {

  @ParentCommand FederationCommand parent;

  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "Default: federation.toml if there is one, or else the peer's federation file.")
  @Nullable Path given;

  @Mixin PeerOptions options = new PeerOptions();

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public void run() {
    PeerFile peer = options.read();
    Path file = given == null ? defaultFile(peer) : given;
    Proposer.Outcome proposed =
        propose(peer, file, FederationFile.text(file), () -> {}, parent.sepia.terminal);
    parent.sepia.terminal.print(json ? Json.line(proposed) : text(proposed));
  }

  /** A keeper need not have a copy apart from its peer's. */
  static Path defaultFile(PeerFile peer) {
    Path here = Path.of(FederationCommand.FILE);
    return Files.exists(here) ? here : peer.federation();
  }

  /** Proposes the text of a file, and fails unless some privacy peer takes it. */
  static Proposer.Outcome propose(
      PeerFile peer, Path file, String text, Runnable whenTaken, Terminal terminal) {
    Proposer.Outcome outcome =
        Proposer.propose(
            peer, file.toString(), text, JobSettings::check, Clock.systemUTC(), whenTaken);

    outcome.refusals().values().forEach(terminal::warn);
    if (outcome.heldBy().isEmpty()) {
      throw new ComputationException(
          "No privacy peer took edition %d, and no file was changed.".formatted(outcome.edition()));
    }
    outcome.warnings().forEach(terminal::warn);
    return outcome;
  }

  static String text(Proposer.Outcome outcome) {
    return "%s proposes edition %d. Taken by %s.\nDigest: %s\nEach member now runs 'sepia federation fetch'.\n"
            .formatted(
                outcome.proposedBy(),
                outcome.edition(),
                String.join(", ", outcome.heldBy()),
                outcome.digest())
        + outcome.shortfall().map(sentence -> sentence + "\n").orElse("");
  }
}
