package org.sepia.daemon.internal.proposal;

import com.google.common.hash.HashCode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.net.internal.wire.Proposal;

/**
 * An edition that the peers of one host are shown.
 *
 * @param origin null for a file
 * @param reviews one for each peer; none if there is a refusal
 * @param refusal why it cannot be installed
 */
public record EditionCandidate(
    int edition,
    HashCode digest,
    Instant effective,
    FetchedProposals.@Nullable Entry origin,
    List<EditionReview> reviews,
    Optional<String> refusal) {
  /**
   * A file that came by other means.
   *
   * @param review reviews it for each peer, given what to call it and its text
   */
  public static EditionCandidate ofFile(
      Path file, BiFunction<String, String, List<EditionReview>> review) {
    List<EditionReview> reviews = review.apply(file.toString(), FederationFile.text(file));
    Edition edition = reviews.get(0).edition();
    return new EditionCandidate(
        edition.number(), edition.digest(), edition.effective(), null, reviews, Optional.empty());
  }

  /**
   * A proposal. One that cannot be read is no error, or any member could keep all from fetching.
   */
  public static EditionCandidate of(
      FetchedProposals.Entry entry, BiFunction<String, String, List<EditionReview>> review) {
    Proposal proposal = entry.proposal();
    String where = proposal.author() + "'s proposal";
    List<EditionReview> reviews = List.of();
    Optional<String> refusal;
    try {
      reviews = review.apply(where, proposal.file());
      refusal =
          proposal.describes(reviews.get(0).edition())
              ? entry.objection()
              : Optional.of(where + " holds another edition than it announces.");
    } catch (IllegalArgumentException e) {
      refusal = Optional.of(String.valueOf(e.getMessage()));
    }
    return new EditionCandidate(
        proposal.edition(),
        proposal.digest(),
        proposal.effective(),
        entry,
        refusal.isEmpty() ? reviews : List.of(),
        refusal);
  }

  public Optional<String> author() {
    return Optional.ofNullable(origin).map(entry -> entry.proposal().author());
  }

  /** Whether it can be installed, and some peer's file would change. */
  public boolean isWaiting() {
    return reviews.stream().anyMatch(review -> !review.isInstalled());
  }

  /** What each peer would have. Two proposals with one digest may differ in addresses. */
  public List<Edition> outcome() {
    return reviews.stream().map(EditionReview::edition).toList();
  }
}
