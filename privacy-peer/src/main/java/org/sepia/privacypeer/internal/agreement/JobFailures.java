package org.sepia.privacypeer.internal.agreement;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.SubmissionId;

/**
 * The failures of a job that follow from the roster and the verdict alone, so that every peer can
 * tell them.
 */
public final class JobFailures {
  /** Under active security, where no one peer's account of an attempt can be passed on. */
  static final String EXHAUSTED =
      "No committee of privacy peers could finish the job; their logs say why.";

  private JobFailures() {}

  /**
   * Why a job must not be computed. It is over the whole roster or not at all: over a part, its
   * result and another job's could be subtracted.
   */
  public static Optional<String> of(
      Batch batch, JobTerms job, Map<String, UUID> roster, Ledger.@Nullable Verdict verdict) {
    String asker = batch.asker().orElse(null);
    String lacking =
        String.join(
            ", ", Maps.filterValues(roster, id -> !SubmissionId.covers(id, batch, job)).keySet());
    Set<String> counted = Ledger.needed(roster, verdict).keySet();
    Set<String> faults = verdict == null ? Set.of() : verdict.faults().keySet();
    if (!lacking.isEmpty()) {
      return Optional.of(
          asker == null
              ? "The job waits for %s to approve it and to have %s for it. To run it without them, name them in its term 'without'."
                  .formatted(
                      lacking,
                      batch.kind() == JobGroup.Kind.WINDOW ? "data" : "a whole period of data")
              : "The question is void: by the count of %s, %s has asked more often than the job allows."
                  .formatted(lacking, asker));
    } else if (asker != null && !counted.contains(asker)) {
      return Optional.of(
          "The question of %s %s."
              .formatted(
                  asker,
                  faults.contains(asker)
                      ? "failed verification"
                      : "did not reach the privacy peers in time"));
    } else if (counted.size() < job.job().minInputs()) {
      return Optional.of(
          "The job needs %d input peers, and has %d."
                  .formatted(job.job().minInputs(), counted.size())
              + naming("Missing", except(batch.inputPeers(), Sets.union(counted, faults)))
              + naming("Disqualified", faults));
    }
    return Optional.empty();
  }

  /** Why a batch that has run out of time got no further, as far as one peer can tell. */
  public static String obstacle(Ledger ledger, Availability availability) {
    Edition edition = availability.edition();
    NavigableMap<String, UUID> roster = ledger.roster();
    List<String> present = availability.mutuallyLinked(availability.those(PeerStatus::closed));
    List<String> able =
        roster == null || edition.isActive()
            ? present
            : availability.mutuallyLinked(
                availability.holders(Ledger.needed(roster, ledger.verdict())));
    Ledger.Verdict verdict = ledger.verdict();
    if (able.size() >= edition.quorum()
        && verdict != null
        && able.stream().filter(verdict.checkedBy()::contains).count()
            <= edition.members().threshold()) {
      return "Too few of the privacy peers that verified the inputs were left until the shares expired."
          + naming("Missing", except(verdict.checkedBy(), able));
    } else if (able.size() >= edition.quorum()) {
      return "The privacy peers had not finished when the shares expired: they are overloaded, or one cannot write to its disk"
          + (edition.isActive() ? ", or one obstructs the others." : ".")
          + naming("Present", able)
          + naming("Missing", except(edition.privacyPeers(), able));
    }
    List<String> absent = except(edition.privacyPeers(), present);
    return "The window needs %d privacy peers, and had %d until its shares expired."
            .formatted(edition.quorum(), able.size())
        + naming("Missing", except(absent, availability.links()))
        + naming(
            "Linked, but overloaded, restored or on another edition",
            absent.stream().filter(availability.links()::contains).toList())
        + naming("Without some of the shares", except(present, able));
  }

  static List<String> except(List<String> all, Collection<String> some) {
    return all.stream().filter(name -> !some.contains(name)).toList();
  }

  private static String naming(String label, Collection<String> names) {
    return names.isEmpty() ? "" : " " + label + ": " + String.join(", ", names) + ".";
  }
}
