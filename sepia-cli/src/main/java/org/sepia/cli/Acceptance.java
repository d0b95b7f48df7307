package org.sepia.cli;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.sepia.capture.internal.BadInputException;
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
 * @param feeds what to add to its file, for the data sources that it has yet to name
 */
record Acceptance(
    String member,
    int edition,
    List<String> approved,
    List<String> undecided,
    @JsonIgnore String feeds) {
  /** Installs an edition at each peer, with its new and changed jobs approved if that is asked. */
  static List<Acceptance> of(EditionCandidate candidate, boolean approve) {
    candidate.reviews().forEach(review -> Ownership.checkMayFill(review.peer().state()));
    EditionReview.install(candidate.reviews());
    return candidate.reviews().stream()
        .map(review -> conclude(candidate, review, approve))
        .toList();
  }

  /** The new and changed jobs that {@code --approve} covers. */
  static Stream<JobTerms> approvable(EditionReview review) {
    return review.changedJobs().stream()
        .filter(review.peer()::isUndecided)
        .filter(job -> !JobSettings.lacksOwnPrefixes(job, review.peer())); // sepia approve says why
  }

  private static Acceptance conclude(
      EditionCandidate candidate, EditionReview review, boolean approve) {
    // Read again, since the operator may have taken a while to answer.
    PeerFile peer = PeerFile.read(review.peer().path());
    List<JobTerms> jobs =
        approve ? approvable(review).filter(peer::isUndecided).toList() : List.of();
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
            .filter(job -> peer.isUndecided(job) && !jobs.contains(job))
            .map(JobTerms::name)
            .toList(),
        missingFeeds(peer, review));
  }

  /** Only the member knows where its data is, so no edition can bring this along. */
  private static String missingFeeds(PeerFile peer, EditionReview review) {
    List<JobTerms> unfed =
        review.changedJobs().stream()
            .filter(job -> peer.approves(job) || peer.isUndecided(job))
            .filter(job -> !peer.sources().containsKey(job.data()))
            .toList();
    if (unfed.isEmpty()) {
      return "";
    }
    StringBuilder text =
        new StringBuilder(
            "%s has no feed for %s. Unless you use 'sepia submit', add this to %s with your own paths, and restart the peer:\n"
                .formatted(
                    peer.name(),
                    String.join(", ", Lists.transform(unfed, JobTerms::name)),
                    BadInputException.escape(peer.path().toString())));
    Multimaps.index(unfed, JobTerms::data)
        .asMap()
        .forEach(
            (data, jobs) -> {
              text.append("  [data." + data + "]\n");
              text.append(
                  "  files = \"PATH/%Y%m%d%H%M%S\"  # a file for each window, named by its start\n");
              if (jobs.stream().allMatch(job -> job.summary().containsKey("feature"))) {
                text.append(
                    "  # or directory = \"PATH\" for nfcapd, or follow = \"PATH\" for a growing log\n");
              }
            });
    return text.toString();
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
                member,
                edition,
                approved.isEmpty() ? "" : ", and approved " + String.join(", ", approved))
        + (undecided.isEmpty()
            ? ""
            : "Left to approve or decline: %s. 'sepia explain JOB' says what each discloses.\n"
                .formatted(String.join(", ", undecided)))
        + feeds;
  }
}
