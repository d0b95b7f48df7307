package org.sepia.inputpeer.internal.daemon.journal;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.internal.window.Pad;
import org.sepia.results.internal.history.LocalValue;

/**
 * One sharing of a batch's inputs. All its shares together are as good as the inputs.
 *
 * @param shares for each privacy peer, in the edition's order
 * @param account what went in and what was left out, for the audit log
 * @param locals what is set beside each job's result
 * @param pads by name, of the jobs with private outputs
 * @param clipped by name, how much of a job's input was clipped
 */
public record Sharing(
    Batch batch,
    UUID id,
    List<byte[]> shares,
    String account,
    Map<JobTerms, LocalValue> locals,
    Map<String, Pad> pads,
    Map<String, String> clipped) {
  /** The same, of which these privacy peers get nothing. */
  public Sharing withheldFrom(Set<String> distrusted) {
    return new Sharing(
        batch,
        SubmissionId.withholding(id, batch.edition(), distrusted),
        shares,
        account,
        locals,
        pads,
        clipped);
  }

  @Override
  public String toString() {
    return "Sharing of " + batch;
  }
}
