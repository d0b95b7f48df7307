package org.sepia.daemon.internal.proposal;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.sepia.daemon.internal.status.Health;
import org.sepia.daemon.internal.status.Status;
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
   * What came of it. Scripts rely on the names in its JSON.
   *
   * @param heldBy the privacy peers that have it on disk
   * @param refusals the others, each with a sentence that says why
   * @param warnings sentences about what members may run into
   * @param shortfall a sentence, if too few privacy peers have installed it for it to work
   */
  public record Outcome(
      int edition,
      String effective,
      String digest,
      String proposedBy,
      List<String> heldBy,
      Map<String, String> refusals,
      @JsonIgnore List<String> warnings,
      @JsonIgnore Optional<String> shortfall) {}

  private Proposer() {}

  /**
   * Signs the text of a federation file and offers it. It changes no file, and works whether or not
   * the member's daemon is running.
   *
   * @param whenTaken runs as soon as one privacy peer holds it
   * @throws ConfigException if members would refuse it
   */
  public static Outcome propose(
      PeerFile peer,
      String where,
      String text,
      Consumer<JobTerms> jobCheck,
      Clock clock,
      Runnable whenTaken) {
    Editions held = EditionArchive.forLinks(peer);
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
            Probe.Request.offer(proposal, whenTaken));
    List<String> heldBy = new ArrayList<>();
    Map<String, String> refusals = new TreeMap<>();
    Map<String, Map<Integer, HashCode>> installed = new TreeMap<>();
    findings.forEach(
        (name, finding) -> {
          if (finding.isMet()) {
            heldBy.add(name);
          } else {
            refusals.put(
                name,
                Objects.requireNonNullElse(
                    finding.trouble(),
                    "%s refuses the proposal: %s.".formatted(name, finding.answer())));
          }
          if (finding.comparison() != null) {
            installed.put(name, finding.comparison().held());
          }
        });
    List<String> warnings = new ArrayList<>();
    if (heldBy.size() <= edition.members().threshold()) {
      warnings.add(
          "So few hold it that members will be warned; run 'sepia federation propose' when more privacy peers are up.");
    }
    rivalled(edition, installed).ifPresent(warnings::add);
    skipped(held, edition, installed).ifPresent(warnings::add);
    int ready = Maps.filterValues(installed, own -> own.containsValue(edition.digest())).size();
    return new Outcome(
        edition.number(),
        edition.effective().toString(),
        edition.digest().toString(),
        peer.name(),
        heldBy,
        refusals,
        warnings,
        Status.shortfall(edition.number(), edition.effective(), ready, edition.quorum(), now));
  }

  /** A member cannot take back an edition, so only a higher number brings them together again. */
  private static Optional<String> rivalled(
      Edition next, Map<String, Map<Integer, HashCode>> installed) {
    Set<String> rivals =
        Maps.filterValues(
                installed,
                own -> !own.getOrDefault(next.number(), next.digest()).equals(next.digest()))
            .keySet();
    return rivals.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Edition %d is installed at %s with other terms, so not all members can accept this one; propose it under the next number, with 'sepia federation next --propose DIR'."
                .formatted(next.number(), String.join(", ", rivals)));
  }

  /**
   * A proposal replaces its author's last, which some members may have installed and others not.
   */
  private static Optional<String> skipped(
      Editions held, Edition next, Map<String, Map<Integer, HashCode>> installed) {
    Map<String, Integer> reached =
        Maps.transformValues(installed, own -> own.keySet().stream().reduce(0, Math::max));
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
