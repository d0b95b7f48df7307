package org.sepia.cli;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.sepia.daemon.internal.proposal.EditionCandidate;
import org.sepia.daemon.internal.proposal.EditionReview;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.Ownership;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.PeerFolder;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.feed.JobSettings;

/**
 * What came of accepting an edition at one peer.
 *
 * @param undecided the jobs that it has yet to approve or decline
 */
record Acceptance(String peer, int edition, List<String> approved, List<String> undecided) {
  /** Installs an edition at each peer, with its new and changed jobs approved if that is asked. */
  static List<Acceptance> of(EditionCandidate candidate, boolean approve) {
    candidate.reviews().forEach(review -> Ownership.checkMayFill(review.peer().state()));
    EditionReview.install(candidate.reviews());
    return candidate.reviews().stream()
        .map(review -> conclude(candidate, review, approve))
        .toList();
  }

  private static Acceptance conclude(
      EditionCandidate candidate, EditionReview review, boolean approve) {
    // Read again, since the operator may have taken a while to answer.
    PeerFile peer = PeerFile.read(review.peer().path());
    List<JobTerms> jobs =
        review.changedJobs().stream()
            .filter(
                job -> approve && review.isUndecided(job) && !peer.declined().contains(job.name()))
            .filter(job -> !JobSettings.lacksOwnPrefixes(job, peer)) // sepia approve says why
            .toList();
    Editions editions = EditionArchive.view(peer);
    Map<String, List<String>> approvals = new LinkedHashMap<>();
    jobs.forEach(job -> approvals.put(job.name(), ApproveCommand.codes(peer, editions, job)));
    if (!approvals.isEmpty()) {
      PeerFolder.approve(peer, approvals);
    }
    if (peer.role() == Role.INPUT_PEER && (!review.isInstalled() || !jobs.isEmpty())) {
      try (InputJournal journal = InputJournal.open(peer.state())) {
        journal.audit().accepted(Instant.now(), candidate.edition(), account(candidate, jobs));
      }
    }
    return new Acceptance(
        peer.name(),
        candidate.edition(),
        List.copyOf(approvals.keySet()),
        review.edition().jobs().stream()
            .filter(job -> review.isUndecided(job) && !jobs.contains(job))
            .map(JobTerms::name)
            .toList());
  }

  private static String account(EditionCandidate candidate, List<JobTerms> approved) {
    return "Edition %d with the digest %s, %s."
            .formatted(
                candidate.edition(),
                candidate.digest(),
                candidate.author().map(name -> "proposed by " + name).orElse("from a file"))
        + approved.stream()
            .map(job -> " Approved %s (%s).".formatted(job.name(), job.approval()))
            .collect(Collectors.joining());
  }

  String text() {
    return "%s has installed edition %d%s.\n"
            .formatted(
                peer,
                edition,
                approved.isEmpty() ? "" : ", and approved " + String.join(", ", approved))
        + (undecided.isEmpty()
            ? ""
            : "Left to approve or decline: %s. 'sepia explain JOB' says what each discloses.\n"
                .formatted(String.join(", ", undecided)));
  }
}
