package org.sepia.inputpeer.internal.daemon;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;

/** Whether a member may share a batch at all. */
final class Consent {
  private Consent() {}

  /** The batch's jobs share one roster, so a member takes part in all of them or in none. */
  static Optional<String> lacking(List<JobTerms> jobs, Map<String, String> approved) {
    List<String> names =
        jobs.stream().filter(job -> !PeerFile.approves(approved, job)).map(JobTerms::name).toList();
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Nothing of %s is shared, because the present terms of %s are not approved; read 'sepia explain %s', then run 'sepia approve %<s'."
                .formatted(jobs.get(0).data(), String.join(", ", names), names.get(0)));
  }

  /** Why a batch may not be shared now, if there is a reason. */
  static Optional<String> obstacle(
      Batch batch, Map<String, String> approved, InputJournal journal) {
    return lacking(batch.jobs(), approved)
        .or(
            () ->
                journal
                    .overlap(batch)
                    .map(
                        "The %s was shared already, and a second sharing would give away the difference."
                            ::formatted));
  }
}
