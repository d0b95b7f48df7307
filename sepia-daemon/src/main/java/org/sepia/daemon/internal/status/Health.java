package org.sepia.daemon.internal.status;

import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Fingerprint;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.peers.Comparison;
import org.sepia.net.internal.peers.LinkState;

/** What keeps a peer from working. One member's troubles do not make another unhealthy. */
public final class Health {
  private Health() {}

  /** The problem, if the editions do not know this peer by any key that it has. */
  public static Optional<String> ofKeys(
      PeerFile peer, List<Identity> identities, Membership trust) {
    List<Member> entries = trust.entries(peer.name());
    if (entries.isEmpty()) {
      return Optional.of(
          "%s is not a member in %s; correct the name in %s, or install an edition that lists it."
              .formatted(peer.name(), trust.current(), peer.path()));
    }
    if (Role.of(entries.get(0)) != peer.role()) {
      return Optional.of(
          "The federation file lists %s under %s; correct the role in %s."
              .formatted(peer.name(), Role.of(entries.get(0)).table(), peer.path()));
    }
    X509Certificate listed = entries.get(0).certificate();
    if (identities.stream().noneMatch(key -> key.certificate().equals(listed))) {
      return Optional.of(
          "The federation file lists a certificate for %s (fingerprint %s) whose key is not among those in %s; add that key and restart, or have this peer's card put in the federation file."
              .formatted(peer.name(), Fingerprint.of(listed), peer.path()));
    }
    return Optional.empty();
  }

  /** The problems, if too few privacy peers are linked and agree, or most show another time. */
  public static List<String> ofLinks(String self, Edition edition, List<LinkState> links) {
    List<String> missing = new ArrayList<>(edition.privacyPeers());
    missing.remove(self);
    int heard = 0;
    int skewed = 0;
    for (LinkState link : links) {
      Comparison comparison = link.comparison();
      if (comparison != null && missing.contains(link.member().name())) {
        heard++;
        skewed += comparison.hasSkew() ? 1 : 0;
        if (comparison.held().containsValue(edition.digest())) {
          missing.remove(link.member().name());
        }
      }
    }
    List<String> problems = new ArrayList<>();
    int usable = edition.privacyPeers().size() - missing.size();
    if (usable < edition.quorum()) {
      problems.add(
          "Only %d of the %d privacy peers needed are at hand: there is no link, or no agreement on the edition, with %s; 'sepia doctor' says why."
              .formatted(usable, edition.quorum(), String.join(", ", missing)));
    }
    if (2 * skewed > heard) {
      problems.add(
          "This host's clock is over %d s from those of most privacy peers; synchronise it with NTP."
              .formatted(Comparison.TOLERANCE.toSeconds()));
    }
    return problems;
  }
}
