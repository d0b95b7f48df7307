package org.sepia.daemon.internal.proposal;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.net.internal.wire.Proposal;

/**
 * Which proposals count. Privacy peers apply these rules, and members again to what they are sent.
 */
final class ProposalRules {
  /** A proposal from the future would supersede its author's next ones. */
  private static final Duration CLOCK_TOLERANCE = Duration.ofMinutes(10);

  /** A member that installed a number far ahead could never take up the federation's next. */
  private static final int MAX_LEAP = 100;

  private ProposalRules() {}

  /**
   * Why it is not a member's proposal for this federation, if it is not. Any member may propose.
   */
  static Optional<String> fault(Proposal proposal, Editions held, Instant now) {
    Edition latest = held.latest();
    String author = proposal.author();
    if (!proposal.federation().equals(latest.name())) {
      return Optional.of("it is for another federation than " + latest.name());
    } else if (!latest.privacyPeers().contains(author) && !latest.inputPeers().contains(author)) {
      return Optional.of("its author is not a member in " + latest);
    } else if (new Membership(held, now).entries(author).stream().noneMatch(proposal::isSignedBy)) {
      return Optional.of("it is not signed with the key of " + author);
    } else if (proposal.proposed().isAfter(now.plus(CLOCK_TOLERANCE))) {
      return Optional.of("it is dated %s, so a clock is wrong".formatted(proposal.proposed()));
    } else if (proposal.edition() > (long) latest.number() + MAX_LEAP) {
      return Optional.of("its number is more than %d above that of %s".formatted(MAX_LEAP, latest));
    }
    return Optional.empty();
  }

  /**
   * Why a privacy peer has no use for it, if it has none. That of its own latest edition it keeps
   * for the members that are late.
   */
  static Optional<String> obsolescence(Proposal proposal, Edition latest, Instant now) {
    if (proposal.digest().equals(latest.digest()) && proposal.edition() == latest.number()) {
      return Optional.empty();
    } else if (proposal.edition() <= latest.number()) {
      return Optional.of(
          "edition %d is installed there%s; fetch it, and propose the next"
              .formatted(
                  latest.number(),
                  proposal.edition() == latest.number() ? " with other terms" : ""));
    } else if (!proposal.effective().isAfter(now)) {
      return Optional.of(
          "it was to take effect at %s; give it a later time with 'sepia federation next'"
              .formatted(proposal.effective()));
    }
    return Optional.empty();
  }
}
