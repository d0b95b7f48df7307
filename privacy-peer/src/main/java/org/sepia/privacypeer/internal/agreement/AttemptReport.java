package org.sepia.privacypeer.internal.agreement;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * What came of an attempt at one privacy peer.
 *
 * @param attempt the version of the ledger that ordered it
 * @param disturbed whether a link or a disk let it down, so that the jobs are not to blame
 * @param disqualified the verdict, if it was a verification and got that far
 * @param digests by job, the hash of an outcome that is on this peer's disk
 * @param failures by job, why there is none
 */
public record AttemptReport(
    int attempt,
    boolean disturbed,
    @JsonSetter(nulls = Nulls.SET) @Nullable NavigableMap<String, String> disqualified,
    Map<String, String> digests,
    Map<String, String> failures) {
  /** Of an attempt that was cut short. */
  public static AttemptReport disturbed(int attempt) {
    return new AttemptReport(attempt, true, null, Map.of(), Map.of());
  }

  boolean hasNoOutcome() {
    return disqualified == null && digests.isEmpty();
  }

  public AttemptReport butDisturbed() {
    return new AttemptReport(attempt, true, disqualified, digests, failures);
  }
}
