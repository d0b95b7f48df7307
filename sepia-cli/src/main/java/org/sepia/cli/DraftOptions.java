package org.sepia.cli;

import com.google.common.base.CharMatcher;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.daemon.internal.proposal.Proposer;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.FederationDraft;
import org.sepia.federation.internal.config.MemberCard;
import org.sepia.federation.internal.config.Ownership;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Spelling;
import org.sepia.federation.internal.config.TextFiles;
import org.sepia.federation.internal.config.Values;
import org.sepia.inputpeer.internal.feed.JobSettings;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;
import org.sepia.results.internal.text.TextTable;
import picocli.CommandLine.Option;

/** The options of the commands that change the federation file, and their last step. */
final class DraftOptions {
  private record Enrolled(String name, String role, String organisation, String fingerprint) {}

  private record Facts(
      String file,
      int edition,
      String effective,
      int missingPrivacyPeers,
      List<Enrolled> cards,
      Proposer.@Nullable Outcome proposal) {}

  @Option(
      names = {"-f", "--federation"},
      paramLabel = "FILE",
      description = "The federation file (default: federation.toml).")
  Path file = Path.of(FederationCommand.FILE);

  @Option(
      names = "--effective",
      paramLabel = "WHEN",
      description =
          "When the edition starts: a delay such as 2h, or a time such as 2030-01-31T12:00:00Z"
              + " (default: now for the first, in 1d for the next).")
  @Nullable String effective;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  /** Opens the file that is to be changed. */
  FederationDraft open(ProposeOption propose) {
    if (propose.config != null && file.equals(Path.of(FederationCommand.FILE))) {
      file = FederationProposeCommand.defaultFile(PeerFile.read(propose.config));
    }
    return FederationDraft.open(file);
  }

  /** Writes the first edition to a new file. */
  void create(FederationDraft draft, List<MemberCard> cards, Terminal terminal) {
    Instant now = Instant.now();
    draft.startWith(effective == null ? now : when(effective, now));
    FederationDraft.State state = draft.check(JobSettings::check);
    TextFiles.create(file, draft.text(), false);
    terminal.print(report(state, cards, null));
  }

  /**
   * Writes a change back, as the next edition if that, {@code --effective} or {@code --propose} is
   * asked for.
   */
  void save(
      FederationDraft draft,
      boolean next,
      ProposeOption propose,
      List<MemberCard> cards,
      Terminal terminal) {
    boolean advance = next || effective != null || propose.config != null;
    if (advance) {
      Instant now = Instant.now();
      Instant start = when(Objects.requireNonNullElse(effective, "1d"), now);
      if (!start.isAfter(now)) {
        throw new ConfigException(
            "Option --effective", start + " has passed", "leave members time to install the file");
      }
      draft.advance(start);
    }
    FederationDraft.State state = draft.check(JobSettings::check);
    if (advance && state.missingPrivacyPeers() > 0) {
      throw new ConfigException(
          file.toString(),
          "the next edition would lack " + Text.count(state.missingPrivacyPeers(), "privacy peer"),
          "add their cards first");
    }
    Proposer.Outcome proposal = null;
    if (propose.config == null) {
      TextFiles.replace(file, draft.text());
    } else {
      proposal = propose(PeerFile.read(propose.config), draft.text(), state.edition(), terminal);
    }
    String hint =
        advance || json || state.missingPrivacyPeers() > 0
            ? ""
            : "If members hold this edition already, run 'sepia federation next'.\n";
    terminal.print(report(state, cards, proposal) + hint);
  }

  /**
   * The file changes just when a privacy peer has the proposal. So a command that failed can be
   * repeated, and one that was interrupted leaves no number in use that the file would give out
   * again.
   */
  private Proposer.Outcome propose(PeerFile peer, String text, int edition, Terminal terminal) {
    int held = EditionArchive.forLinks(peer).latest().number();
    if (edition <= held) {
      throw new ConfigException(
          file.toString(),
          "it holds edition %d, and %s has installed edition %d"
              .formatted(edition - 1, peer.name(), held),
          "make the change to a copy of " + peer.federation() + " instead");
    }
    if (file.toAbsolutePath().normalize().equals(peer.federation().toAbsolutePath().normalize())) {
      Ownership.checkMayFill(peer.state());
      EditionArchive.preserve(peer);
    }
    return FederationProposeCommand.propose(
        peer, file, text, () -> TextFiles.replace(file, text), terminal);
  }

  private static Instant when(String text, Instant now) {
    if (!text.contains("-")) {
      return now.plus(
          Values.duration("Option --effective", CharMatcher.is('+').trimLeadingFrom(text)));
    }
    try {
      return OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeParseException e) {
      throw new ConfigException(
          "Option --effective",
          Spelling.quote(text) + " is not a time with its zone",
          "write it like 2030-01-31T12:00:00Z, or give a delay such as 2h");
    }
  }

  private String report(
      FederationDraft.State state, List<MemberCard> cards, Proposer.@Nullable Outcome proposal) {
    List<Enrolled> enrolled =
        cards.stream()
            .map(
                c -> new Enrolled(c.name(), c.role().toString(), c.organisation(), c.fingerprint()))
            .toList();
    int missing = state.missingPrivacyPeers();
    if (json) {
      return Json.line(
          new Facts(
              file.toString(),
              state.edition(),
              state.effective().toString(),
              missing,
              enrolled,
              proposal));
    }
    List<List<String>> rows =
        enrolled.stream()
            .map(card -> List.of(card.name(), card.role(), card.organisation(), card.fingerprint()))
            .toList();
    return (rows.isEmpty() ? "" : "Confirm each fingerprint by phone:\n")
        + new TextTable(List.of(), rows).text("  ")
        + "Wrote edition %s to %s, effective %s.\n"
            .formatted(state.edition(), file, state.effective())
        + (missing == 0 ? "" : "It needs " + Text.count(missing, "more privacy peer") + ".\n")
        + (proposal == null ? "" : FederationProposeCommand.text(proposal));
  }
}
