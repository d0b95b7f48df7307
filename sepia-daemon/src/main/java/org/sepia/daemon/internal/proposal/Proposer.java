package org.sepia.daemon.internal.proposal;

import com.google.common.collect.Maps;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.sepia.daemon.internal.status.Health;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Identity;
import org.sepia.net.internal.peers.Probe;
import org.sepia.net.internal.wire.Proposal;

/** Hands an edition to its privacy peers, in the name of one member. */
public final class Proposer {
  /**
   * What came of it.
   *
   * @param takenBy the privacy peers that have it on disk
   * @param notTakenBy the others, each with a sentence that says why
   * @param warnings sentences about what members may run into
   */
  public record Outcome(
      Edition edition,
      List<String> takenBy,
      Map<String, String> notTakenBy,
      List<String> warnings) {}

  private Proposer() {}

  /**
   * Signs the text of a federation file and offers it. It changes no file, and works whether or not
   * the member's daemon is running.
   *
   * @throws ConfigException if members would refuse it
   */
  public static Outcome propose(
      PeerFile peer, String where, String text, Consumer<JobTerms> jobCheck, Clock clock) {
    Editions held =
        EditionArchive.usable(peer)
            .orElseThrow(
                () ->
                    new ConfigException(
                        peer.federation().toString(),
                        peer.name() + " has no edition yet, so it has no link to propose over",
                        "send the first to each member, which installs it with 'sepia federation fetch FILE'"));
    Edition edition = EditionReview.of(peer, where, text, false, jobCheck).edition();
    List<Identity> keys = Keys.load(peer);
    Instant now = clock.instant();
    Proposal proposal =
        Proposal.sign(
            edition, text, peer.name(), trustedKey(peer, keys, new Membership(held, now)), now);
    if (proposal.bytes().length > Proposal.MAX_BYTES) {
      throw new ConfigException(
          where,
          "a proposal may take 1 MiB, and this one is larger",
          "send the file to the members by other means");
    }
    // Only the new edition's keys are trusted here: its hash key is not for those that it revokes.
    Membership recipients = new Membership(new Editions(List.of(edition)), now);
    Map<String, Probe.Finding> findings =
        Probe.visit(
            peer.name(),
            keys,
            recipients,
            clock,
            edition.privacyPeers(),
            Probe.Request.offer(proposal));
    List<String> takenBy = new ArrayList<>();
    Map<String, String> notTakenBy = new TreeMap<>();
    findings.forEach(
        (name, finding) -> {
          if (finding.trouble() != null) {
            notTakenBy.put(name, finding.trouble());
          } else if (!finding.answer().isEmpty()) {
            notTakenBy.put(name, "%s refuses the proposal: %s.".formatted(name, finding.answer()));
          } else {
            takenBy.add(name);
          }
        });
    List<String> warnings = new ArrayList<>();
    if (takenBy.size() <= edition.members().threshold()) {
      warnings.add(
          "So few hold it that members will be warned; run 'sepia federation propose' when more privacy peers are up.");
    }
    skipped(held, edition, findings).ifPresent(warnings::add);
    return new Outcome(edition, takenBy, notTakenBy, warnings);
  }

  /**
   * A proposal replaces its author's last, which some members may have installed and others not.
   */
  private static Optional<String> skipped(
      Editions held, Edition next, Map<String, Probe.Finding> findings) {
    Map<String, Integer> reached = new TreeMap<>();
    findings.forEach(
        (name, finding) ->
            Optional.ofNullable(finding.comparison())
                .ifPresent(
                    found ->
                        reached.put(name, found.held().keySet().stream().reduce(0, Math::max))));
    List<Edition> earlier =
        held.all().stream().filter(old -> old.number() < next.number()).toList();
    int last =
        Stream.concat(reached.values().stream(), earlier.stream().map(Edition::number))
            .filter(number -> number < next.number())
            .reduce(0, Math::max);
    Set<String> lacking = Maps.filterValues(reached, number -> number < last).keySet();
    boolean neverInEffect =
        earlier.stream()
            .anyMatch(old -> old.number() == last && !old.effective().isBefore(next.effective()));
    return lacking.isEmpty() || neverInEffect
        ? Optional.empty()
        : Optional.of(
            "Edition %d is installed at some members and not at %s. They will not work together from its start until edition %d takes effect, so give that an --effective no later, or send them the earlier file."
                .formatted(last, String.join(", ", lacking), next.number()));
  }

  /** During a rotation that is the old key, which members that are behind know too. */
  private static Identity trustedKey(PeerFile peer, List<Identity> keys, Membership trust) {
    return trust.entries(peer.name()).stream()
        .flatMap(
            entry -> keys.stream().filter(key -> key.certificate().equals(entry.certificate())))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException(Health.ofKeys(peer, keys, trust).orElseThrow()));
  }
}
