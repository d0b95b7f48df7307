package org.sepia.daemon.internal.proposal;

import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.net.internal.peers.Comparison;
import org.sepia.net.internal.peers.Probe;
import org.sepia.net.internal.wire.Proposal;

/**
 * What the privacy peers hand one member. A signature shows who made a proposal, so one honest
 * privacy peer is enough to get it; what they say of their own editions counts only from t + 1.
 */
public final class FetchedProposals {
  /**
   * A member's latest proposal.
   *
   * @param heldBy the privacy peers that handed it out
   * @param installedBy those that have taken its edition up
   * @param objection why installing it would cut this member off, if it would
   */
  public record Entry(
      Proposal proposal,
      List<String> heldBy,
      List<String> installedBy,
      Optional<String> objection) {}

  private final Editions held;
  private final Instant now;
  private final Map<HashCode, Proposal> byContent = new LinkedHashMap<>();
  private final SetMultimap<Proposal, String> holders =
      MultimapBuilder.linkedHashKeys().treeSetValues().build();
  private final Map<String, Map<Integer, HashCode>> installed = new TreeMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  FetchedProposals(Editions held, Instant now) {
    this.held = held;
    this.now = now;
  }

  /** Asks every privacy peer. It works whether or not the member's daemon is running. */
  public static FetchedProposals fetch(PeerFile peer, Editions held, Clock clock) {
    Membership trust = new Membership(held, clock.instant());
    List<String> others =
        trust.privacyPeers().stream().filter(name -> !name.equals(peer.name())).toList();
    Map<String, Probe.Finding> findings =
        Probe.visit(peer.name(), Keys.load(peer), trust, clock, others, Probe.Request.PROPOSALS);
    FetchedProposals fetched = new FetchedProposals(held, clock.instant());
    findings.forEach(fetched::heard);
    // Not over the network: many routers do not let a host reach its own outer address.
    ProposalStore.stored(peer.state()).forEach(proposal -> fetched.add(peer.name(), proposal));
    return fetched;
  }

  private void heard(String privacyPeer, Probe.Finding finding) {
    Comparison comparison = finding.comparison();
    if (comparison == null) {
      warnings.add(String.valueOf(finding.trouble()));
      return;
    }
    hasInstalled(privacyPeer, comparison.held());
    warnings.addAll(comparison.conflicts());
    if (!finding.answer().isEmpty()) {
      warnings.add(privacyPeer + " says: " + finding.answer());
    }
    finding.proposals().forEach(proposal -> add(privacyPeer, proposal));
  }

  void hasInstalled(String privacyPeer, Map<Integer, HashCode> editions) {
    installed.put(privacyPeer, editions);
  }

  void add(String privacyPeer, Proposal proposal) {
    Optional<String> fault = ProposalRules.fault(proposal, held, now);
    if (fault.isEmpty()) {
      holders.put(
          byContent.computeIfAbsent(
              Hashing.sha256().hashBytes(proposal.bytes()), unused -> proposal),
          privacyPeer);
    } else if (proposal.edition() > held.latest().number()) {
      warnings.add(
          "%s handed out a proposal of edition %d that is ignored: %s."
              .formatted(privacyPeer, proposal.edition(), fault.get()));
    }
  }

  /** Whether no privacy peer could be asked, and this one holds nothing itself. */
  public boolean isUnanswered() {
    return installed.isEmpty() && holders.isEmpty();
  }

  /** The proposals that are not superseded, nor below the member's own latest edition. */
  public List<Entry> entries() {
    return holders.keySet().stream()
        .filter(proposal -> isOpen(proposal) && !isSuperseded(proposal))
        .sorted(Comparator.comparing(Proposal::edition).thenComparing(Proposal::proposed))
        .map(
            proposal ->
                new Entry(
                    proposal,
                    List.copyOf(holders.get(proposal)),
                    installers(proposal, true),
                    objection(proposal)))
        .toList();
  }

  private boolean isOpen(Proposal proposal) {
    return proposal.edition() >= held.latest().number();
  }

  private boolean isSuperseded(Proposal proposal) {
    return holders.keySet().stream()
        .anyMatch(
            other ->
                other.author().equals(proposal.author())
                    && other.proposed().isAfter(proposal.proposed()));
  }

  /** The privacy peers that have an edition of its number, with the same terms or with others. */
  private List<String> installers(Proposal proposal, boolean same) {
    return installed.entrySet().stream()
        .filter(
            entry ->
                entry.getValue().containsKey(proposal.edition())
                    && proposal.digest().equals(entry.getValue().get(proposal.edition())) == same)
        .map(Map.Entry::getKey)
        .toList();
  }

  private boolean isInstalledHere(Proposal proposal) {
    return proposal.digest().equals(held.latest().digest());
  }

  private boolean areFew(Collection<String> privacyPeers) {
    return privacyPeers.size() <= held.latest().members().threshold();
  }

  /**
   * A member cannot go back, so it must not move to an edition that the federation has passed by.
   */
  private Optional<String> objection(Proposal proposal) {
    List<String> rivals = installers(proposal, false);
    if (isInstalledHere(proposal)) {
      return Optional.empty();
    } else if (!areFew(rivals)) {
      return Optional.of(rivalry(proposal, rivals));
    } else if (!proposal.effective().isAfter(now) && areFew(installers(proposal, true))) {
      return Optional.of(
          "Edition %d was to take effect at %s, and too few privacy peers have installed it; ask %s to propose it again with a later time."
              .formatted(proposal.edition(), proposal.effective(), proposal.author()));
    }
    return Optional.empty();
  }

  private static String rivalry(Proposal proposal, List<String> rivals) {
    return "Edition %d is installed at %s with other terms than %s proposes; agree on one file with the other members."
        .formatted(proposal.edition(), String.join(", ", rivals), proposal.author());
  }

  /** Sentences about the privacy peers that did not answer, and about answers that disagree. */
  public Set<String> warnings() {
    Set<String> all = new LinkedHashSet<>(warnings);
    for (Proposal proposal : holders.keySet()) {
      Set<String> where = holders.get(proposal);
      if (!isOpen(proposal) || isInstalledHere(proposal) || objection(proposal).isPresent()) {
        continue;
      }
      if (!isSuperseded(proposal)) {
        Optional.of(installers(proposal, false))
            .filter(rivals -> !rivals.isEmpty())
            .ifPresent(rivals -> all.add(rivalry(proposal, rivals)));
        if (areFew(where)) {
          all.add(
              "Only %s handed out %s's proposal of edition %d; ask %2$s whether it still stands."
                  .formatted(String.join(", ", where), proposal.author(), proposal.edition()));
        }
      } else {
        all.add(
            "%s handed out an earlier proposal by %s, with the digest %s, which a later one supersedes."
                .formatted(String.join(", ", where), proposal.author(), proposal.digest()));
      }
    }
    return all;
  }
}
