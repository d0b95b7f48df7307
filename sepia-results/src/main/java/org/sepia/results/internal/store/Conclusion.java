package org.sepia.results.internal.store;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.internal.window.Outcome;
import org.sepia.protocol.Result;

/** How one job ended in one window. A failure may be followed by another conclusion. */
public sealed interface Conclusion {
  Batch batch();

  JobTerms job();

  /** What t + 1 privacy peers agree on, as they sent it and as the protocol reads it. */
  record Computed(Batch batch, JobTerms job, Outcome outcome, Result<?> result)
      implements Conclusion {
    /** The batch's input peers that are neither in the roster nor disqualified. */
    public List<String> missing() {
      Set<String> present = new HashSet<>(result.inputs());
      present.addAll(result.disqualified().keySet());
      return batch.inputPeers().stream().filter(name -> !present.contains(name)).toList();
    }
  }

  /**
   * There is no result.
   *
   * @param reason a sentence that names who was missing
   * @param provisional whether enough privacy peers for a result have yet to answer
   */
  record Failed(Batch batch, JobTerms job, String reason, boolean provisional)
      implements Conclusion {}
}
